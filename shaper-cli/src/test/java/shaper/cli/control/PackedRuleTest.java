package shaper.cli.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import shaper.cli.config.RuleLine;
import shaper.cli.config.RuleOption;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;
import shaper.core.rule.RuleLimits;

class PackedRuleTest {
    private static final String EVERY_RATE = Stream.of("per-flow", "per-host", "total", "min")
                    .map(scope -> " " + scope + "=in=1tbit,out=8bit")
                    .collect(Collectors.joining())
            + " per-flow=7pkt/s per-host=8pkt/s total=1000000000pkt/s per-host=2conn/s total=3conn/s";

    private static final List<Rule> RULES = Stream.of(
                    "plain",
                    "n".repeat(RuleLimits.MAX_NAME_LENGTH) + " dev=ééééééé0" + EVERY_RATE,
                    "a addr=10.9.0.0/24 addr=255.255.255.255 addr=fd00::/64 addr=ffff::ffff addr=::/0 exempt=true",
                    "b dev=eth0 port=0 port=40000-65535 proto=udp proto=255 priority=high burst=1TB overhead=1024",
                    "c dev=eth0 priority=low burst=1h police=true charge=wire",
                    "d"
                            + IntStream.range(0, RuleLimits.MAX_LIST_LENGTH)
                                    .mapToObj(i -> " addr=fd00::%x port=%d".formatted(i, i))
                                    .collect(Collectors.joining()))
            .map(RuleLine::read)
            .toList();

    @Test
    void everyOptionSurvivesAtItsExtremes() throws ProtocolException {
        for (RuleOption option : RuleOption.values()) {
            assertThat(RULES)
                    .as(option.key())
                    .anyMatch(rule -> !option.write(rule).isEmpty());
        }
        for (Rule rule : RULES) {
            assertThat(PackedRule.unpack(PackedRule.pack(rule), "eth0")).isEqualTo(rule);
        }
    }

    @Test
    void aRuleThatIsCutShortIsRefused() {
        byte[] whole = PackedRule.pack(RULES.get(3));
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> PackedRule.unpack(cut, "")).isInstanceOf(ProtocolException.class);
        }
    }

    @Test
    void anInterfacesNameIsCheckedAgain() {
        byte[] packed = PackedRule.pack(Rule.named("a", "eth 0").build());
        assertThatThrownBy(() -> PackedRule.unpack(packed, "")).isInstanceOf(InvalidRuleException.class);
    }
}
