package shaper.lab.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static shaper.lab.control.DaemonIT.assertOneLine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Wait;
import shaper.lab.WithLab;

@WithLab
class StoreIT {
    private static final String[] KEEPING = {"eth0", "--state-dir", "state"};

    @Test
    void acknowledgedChangesAreInForceAgainAfterAKill(Lab lab) {
        Pair link = lab.pair();
        Host host = link.near();
        Job daemon = host.startDaemon(KEEPING);
        host.shaper("set gone --total 1mbit");
        host.shaper("set kept --port 5201 --total 20mbit");
        host.shaper("rm gone");
        String exported = host.shaper("export").out();
        daemon.kill();

        host.startDaemon(KEEPING);

        assertThat(host.shaper("export").out()).isEqualTo(exported);
        assertThat(link.iperf().seconds(2).run().bitsPerSecond()).isCloseTo(20e6, withinPercentage(15));
        assertOneLine(link.far().tryShaper("daemon", "--state-dir", "state"), "another daemon keeps its rules");
    }

    @Test
    void aTemporaryChangeIsUndoneAfterARestart(Lab lab) {
        Host host = lab.pair().near();
        Job daemon = host.startDaemon(KEEPING);
        host.shaper("set a --total 20mbit");
        host.shaper("set a --total 1mbit --for 5s");
        host.shaper("set b --total 5mbit --for 1h");
        daemon.kill();

        host.startDaemon(KEEPING);

        Wait.until("a changes back", () -> !host.rule("a").has("until"));
        assertThat(host.rule("a").at("/options/total/0").asString()).isEqualTo("20mbit");
        assertThat(host.rule("b").has("until")).isTrue();
    }

    @Test
    void aDamagedStoreIsReportedAndKept(Lab lab) throws IOException {
        Host host = lab.pair().near();
        Job daemon = host.startDaemon(KEEPING);
        host.shaper("set a --total 20mbit");
        daemon.stop();
        Path journal = lab.directory().resolve("state/rules.journal");
        String damaged = Files.readString(journal).replace("20mbit", "90mbit");
        Files.writeString(journal, damaged);

        assertOneLine(host.tryShaper("daemon", "--state-dir", "state"), "damaged at line 2");
        assertThat(journal).hasContent(damaged);
    }

    @Test
    void aFullDiskFailsTheChangeAndLaterOnesSucceed(Lab lab) {
        Host host = lab.pair().near();
        Job daemon =
                Host.awaitDaemon(host.startSh("mkdir state; mount -t tmpfs -o size=16k none state; exec '%s' daemon %s"
                        .formatted(Lab.launcher(), String.join(" ", KEEPING))));
        host.shaper("set a --total 20mbit");
        lab.write(
                "big.toml",
                IntStream.range(1, 1000)
                        .mapToObj(i -> "[rule.r%d]\nport = %d\ntotal = '1mbit'\n".formatted(i, i))
                        .collect(Collectors.joining()));

        assertOneLine(host.tryShaper("apply", "big.toml"), "nothing changed", "No space left");

        host.shaper("set b --total 30mbit");
        String exported = host.shaper("export").out();
        assertThat(exported).contains("[rule.a]", "[rule.b]").doesNotContain("[rule.r");
        host.sh("mkdir copy; cp /proc/%d/cwd/state/rules.journal copy".formatted(daemon.pid()));
        daemon.kill();
        host.startDaemon("--state-dir", "copy");
        assertThat(host.shaper("export").out()).isEqualTo(exported);
    }

    /** In the last case the daemon is process 1 of its own /proc. An empty folder stands in for /var/lib. */
    @ParameterizedTest
    @ValueSource(strings = {"", "unshare --net", "unshare --net --pid --kill-child --mount-proc"})
    void aDaemonInAnotherNamespaceLeavesTheHostsRulesAlone(String wrapper, Lab lab) {
        Job daemon = lab.host("experiment")
                .startSh(
                        "mkdir lib; mount --bind lib /var/lib; exec %s '%s' daemon".formatted(wrapper, Lab.launcher()));
        daemon.awaitOutput("ready");
        assertThat(daemon.err()).contains("not kept across a restart", "--state-dir");
        assertThat(lab.directory().resolve("lib")).isEmptyDirectory();
    }
}
