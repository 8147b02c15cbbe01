package shaper.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import shaper.cli.book.RuleMeter;

class ApplyTest extends Rig {
    private static final String TWO_RULES = """
            dev = "eth0"
            [rule.kept]
            total = "1mbit"
            [rule.edited]
            total = "3mbit"
            """;

    @Test
    void replacesAllRulesAndLeavesTheRestTheirCounters() throws IOException {
        ok("set kept --total 1mbit");
        ok("set edited --total 2mbit --police");
        ok("set dropped --total 1mbit");
        RuleMeter kept = book.entry("kept").meter();
        RuleMeter edited = book.entry("edited").meter();
        String file = file(TWO_RULES + "[rule.added]\nport = 1\nexempt = true");

        assertThat(ok("apply --dry-run " + file).out()).contains("1 created, 1 changed, 1 removed", "dry run");
        assertThat(network.inForce).containsOnlyKeys("kept", "edited", "dropped");

        assertThat(ok("apply --json " + file).json().get("rules").toString())
                .isEqualTo("{\"created\":[\"added\"],\"changed\":[\"edited\"],\"removed\":[\"dropped\"]}");
        assertThat(network.inForce).containsOnlyKeys("kept", "edited", "added");
        assertThat(network.inForce.get("edited").police()).isFalse();
        assertThat(book.entry("kept").meter()).isSameAs(kept);
        assertThat(book.entry("edited").meter()).isSameAs(edited);
    }

    @Test
    void applyingTheExportChangesNothing() {
        ok("set a --addr 10.0.0.0/8,fd00::/8 --per-host 4295092296 --per-host in=7pkt/s --burst 1.5s");
        ok("set b --total 100 --force");
        assertThat(ok("apply --json " + file(ok("export").out()))
                        .json()
                        .get("changed")
                        .asBoolean())
                .isFalse();
    }

    @Test
    void aBadFileChangesNothingAndTheDaemonsRefusalsNameTheLineToo() {
        ok("set old --total 1mbit");
        String tiny = file(TWO_RULES + "[rule.tiny]\ntotal = 5");
        assertThat(refused(2, "apply " + tiny)).contains("line 6: rule tiny", "--force");
        assertThat(refused(2, "apply --check " + tiny)).contains("line 6: rule tiny", "--force");
        String stacked = file(IntStream.range(0, 65)
                .mapToObj(i -> "[rule.r" + i + "]\ndev = 'eth0'\n")
                .collect(Collectors.joining()));
        assertThat(refused(2, "apply " + stacked)).contains("line 129: rule r64");
        assertThat(refused(2, "apply --check " + stacked)).contains("line 129: rule r64");
        assertThat(network.inForce).containsOnlyKeys("old");
    }

    @Test
    void anEmptyFileNeedsForce() {
        ok("set old --total 1mbit");
        assertThat(refused(2, "apply " + file("# nothing\n"))).contains("--force");
        ok("apply --force " + file(""));
        assertThat(network.inForce).isEmpty();
    }

    @Test
    void aFileTakesTheDaemonsInterfaceButNeverTheDefaultRoute() throws IOException {
        String file = file("[rule.a]\ntotal = '1mbit'");
        assertThat(refused(2, "apply " + file)).contains("line 1: rule a: no interface is named");
        daemonDev = Optional.of("lan0");
        restartAfter(Duration.ZERO);
        assertThat(ok("apply " + file).out()).contains("a on lan0");
    }

    @Test
    void aRuleWaitsForItsInterfaceWithAWarning() {
        assertThat(ok("apply " + file("[rule.a]\ndev = 'late0'\ntotal = '1mbit'"))
                        .err())
                .contains("warning", "late0", "waiting");
        assertThat(ok("status --json").json().at("/interfaces/0/state").asString())
                .isEqualTo("waiting");
        assertThat(ok("status").out()).contains("note: nothing is limited on late0");
    }

    @Test
    void aDryRunFailsOnARefusedInterfaceButNotOnAMissingOne() {
        assertThat(refused(1, "apply --dry-run " + file("[rule.a]\ndev = 'lo'\ntotal = '1mbit'")))
                .contains("lo can't be shaped");
        assertThat(ok("apply --dry-run " + file("[rule.a]\ndev = 'late0'\ntotal = '1mbit'"))
                        .err())
                .contains("waiting");
    }

    @Test
    void checkNeedsNoDaemon() {
        assertThat(ok("apply --check --socket /nonexistent " + file(TWO_RULES)).out())
                .isEqualTo("valid: 2 rules\n");
    }
}
