package shaper.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.cli.config.RuleLine;
import shaper.core.rule.Rule;

class SetTest extends Rig {
    @Test
    void echoesWhatItDidInBytesAndBits() {
        assertThat(ok("set iperf --port 5201 --per-flow 1250000").out())
                .isEqualTo("created iperf on eth0: port 5201, each flow 1.25 MB/s (10 Mbit/s) in and out\n");
        assertThat(ok("set iperf --per-flow 10mbit").out()).startsWith("unchanged iperf on eth0: port 5201");
        assertThat(ok("set iperf --port none").out()).startsWith("changed iperf on eth0: ALL traffic");
        assertThat(ok("set iperf --police --json").json().get("changed").asBoolean())
                .isTrue();
        assertThat(ok("set iperf --police --json").json().get("changed").asBoolean())
                .isFalse();
    }

    @Test
    void changesOnlyWhatIsGiven() {
        ok("set a --port 1,2 --total 8mbit --total 100pkt/s --police --burst 1MB --charge ip");
        ok("set a --port 3 --total in=16mbit --no-police --burst none");
        assertThat(RuleLine.write(network.inForce.get("a")))
                .isEqualTo("a dev=eth0 port=3 total=in=16mbit,out=8mbit total=100pkt/s charge=ip");
    }

    @Test
    void saysWhoSends() {
        assertThat(ok("set a --dev lan0 --addr 10.9.0.0/24 --total in=8mbit").out())
                .contains("in (from 10.9.0.0/24)");
        assertThat(ok("set b --addr 192.168.1.0/24 --total 8mbit").out())
                .contains("in (to 192.168.1.0/24) and out (from 192.168.1.0/24)");
    }

    @Test
    void resolvesTheInterfaceOnceWhenTheRuleIsMade() {
        ok("set a --total 8mbit");
        network.defaultRoute = Optional.empty();
        assertThat(ok("set a --total 9mbit").out()).contains("on eth0");
        assertThat(refused(2, "set b --total 9mbit")).contains("--dev");
    }

    @Test
    void aTinyLimitOnEverythingNeedsForceOnce() {
        assertThat(refused(2, "set a --total 100")).contains("--force");
        assertThat(refused(2, "set a --addr 0.0.0.0/0,::/0 --per-flow out=63kbit"))
                .contains("--force");
        ok("set a --port 80 --total 100");
        assertThat(refused(2, "set a --port none")).contains("--force");
        ok("set a --port none --force");
        ok("set a --police");
        ok("set b --total 64kbit");
        ok("set b --total 6pkt/s");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 | set a --dev eht0 --total 1mbit     | no interface eht0
            1 | rm a                               | no rule named a
            1 | status a                           | no rule named a
            1 | flows --rule a                     | no rule named a
            1 | apply /no/such/file                | no such file
            2 | set a                              | give an option
            2 | set a.b --total 1mbit              | letters, digits
            2 | set a --total 10mbps               | 10mbit for bits or 10MB/s for bytes
            2 | set a --total -1mbit               | 1 B/s to 1 Tbit/s
            2 | set a --totl 1mbit                 | try --total
            2 | set a --exempt --total 1mbit       | exempt rule can have no limit
            2 | set a --addr example.org           | no host names
            2 | set a --total 1mbit --for 5        | like 200ms, 30s
            2 | rm                                 | --all
            2 | rm a --all                         | --all
            2 | flows --top 0                      | from 1 to
            2 | explain tcp 10.0.0.1 ::1           | same family
            2 | daemon --max-flows 0               | from 1 to
            2 | daemon --metrics 192.0.2.1         | no port
            2 | show                               | unknown verb 'show'; choose from daemon, set, rm, status
            2 | set a --rate 10mbit                | --total 10mbit
            2 | set a --total 10 mbit              | --total 10mbit
            2 | set a --total 5pkt/s               | --force
            """)
    void anErrorIsOneLineWithItsCure(int status, String line, String cure) {
        assertThat(refused(status, line)).contains(cure);
        assertThat(network.inForce).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"set %s --total 1mbit", "set a --dev %s", "set a --total %s", "set a --%s", "%s", "apply %s"})
    void badInputIsNeverEchoedRaw(String line) {
        Run run = run(line.replace("%s", "\u001b[2J\nx\u202e"));
        assertThat(run.status()).isNotZero();
        assertThat(run.err().strip()).matches("[ -~]+");
    }

    @Test
    void oneUnknownNameRemovesNothing() {
        ok("set a --total 1mbit");
        ok("set b --total 1mbit");
        refused(1, "rm a c");
        assertThat(network.inForce).containsOnlyKeys("a", "b");
        assertThat(ok("rm a a").out()).isEqualTo("removed a\n");
        ok("rm --all");
        assertThat(network.inForce).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"prepare", "attach", "commit"})
    void aFailureAtAnyStepChangesNothing(String step) throws IOException {
        ok("set a --total 1mbit");
        Map<String, Rule> before = Map.copyOf(network.inForce);
        String exported = ok("export").out();
        prepareFails = step.equals("prepare");
        network.failing = step.equals("attach");
        commitFails = step.equals("commit");
        refused(1, "set a --dev lan0 --total 2mbit");
        refused(1, "set b --total 2mbit");
        refused(1, "rm a");
        assertThat(network.inForce).isEqualTo(before);
        assertThat(ok("export").out()).isEqualTo(exported);
        restartAfter(Duration.ZERO);
        assertThat(network.inForce).isEqualTo(before);
    }

    @Test
    void logsEachChangeWithWhoMadeIt() {
        ok("set a --total 1mbit");
        ok("set a --total 1mbit");
        ok("rm a");
        String who = "uid \\d+ pid " + ProcessHandle.current().pid() + ": ";
        assertThat(log).hasSize(2);
        assertThat(log.get(0)).matches(who + "created a on eth0.*");
        assertThat(log.get(1)).matches(who + "removed a");
    }
}
