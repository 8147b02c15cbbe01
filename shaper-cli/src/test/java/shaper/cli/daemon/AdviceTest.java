package shaper.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AdviceTest extends Rig {
    @Test
    void anExemptionNamesTheLimitsThatItOverrides() {
        ok("set link --total 10mbit");
        ok("set guests --addr 10.9.0.0/24 --per-host 1mbit");
        ok("set web --port 80 --total 1mbit");
        ok("set other --dev lan0 --total 1mbit");
        assertThat(ok("set ssh --port 22 --exempt").err()).endsWith("escapes the limits of guests, link\n");
        assertThat(ok("set slow --port 22 --proto tcp --total 1mbit").err()).contains("ssh exempts all its traffic");
    }

    @Test
    void saysWhenAnotherRuleHoldsTheTrafficLower() {
        ok("set net --addr 10.9.0.0/24 --total in=100mbit,out=10mbit --per-host 20mbit");
        assertThat(ok("set one --addr 10.9.0.7 --per-host 50mbit").err().lines())
                .singleElement()
                .asString()
                .endsWith("net's total of 10 Mbit/s holds this traffic below one's per-host of 50 Mbit/s (out)");
        assertThat(ok("set two --addr 10.9.0.8 --total in=50mbit").err()).contains("net's per-host of 20 Mbit/s");
        assertThat(ok("set low --addr 10.9.0.9 --total 5mbit").err()).isEmpty();
        assertThat(ok("set far --addr 10.8.0.9 --total 500mbit").err()).isEmpty();
    }

    @Test
    void saysWhenAnEqualRuleWinsByName() {
        ok("set a --port 80 --per-flow 9mbit");
        assertThat(ok("set b --port 80 --per-flow 1mbit").err()).contains("a's per-flow of 9 Mbit/s wins over b's");
    }

    @Test
    void addsUpTheGuaranteesBeneathATotal() {
        ok("set net --addr 10.9.0.0/24 --total 10mbit");
        ok("set link --total 100mbit");
        assertThat(ok("set a --addr 10.9.0.0 --min 6mbit").err()).isEmpty();
        assertThat(ok("set outside --addr 10.9.1.0 --min 50mbit").err()).isEmpty();
        assertThat(ok("set b --addr 10.9.0.255 --min out=6mbit").err())
                .hasLineCount(1)
                .contains("guarantees of 12 Mbit/s exceed net's total of 10 Mbit/s", "(out)");
        assertThat(ok("set link --total 60mbit").err()).contains("guarantees of 62 Mbit/s exceed link's");
        ok("rm b");
        assertThat(ok("set link --total 61mbit").err()).isEmpty();
    }

    @Test
    void pointsOutRulesThatCannotDoAnything() {
        assertThat(ok("set a --port 1 --min 1mbit").err()).contains("only within a wider total");
        assertThat(ok("set b --port 2").err()).contains("no limit");
        assertThat(ok("set c --port 3 --priority high").err()).isEmpty();
    }
}
