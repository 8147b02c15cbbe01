package shaper.lab.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Result;
import shaper.lab.Wait;
import shaper.lab.WithLab;

/** How the daemon starts, is found and ends. */
@WithLab
class DaemonIT {
    private static final String SHAPER = Lab.launcher().toString();

    @Test
    void eachNamespaceHasOneDaemonAndFindsItsOwn(Lab lab) {
        Pair link = lab.pair();
        link.near().startDaemon("eth0");
        link.near().shaper("set a --total 10mbit");

        assertOneLine(link.near().tryShaper("daemon", "--socket", "other.sock"), "already runs");
        assertOneLine(link.far().tryShaper("status"), "start one with 'shaper daemon'", "running now: ");

        link.far().startDaemon("eth0");
        assertThat(link.far().status().get("rules")).isEmpty();
        assertThat(link.near().status().get("rules")).hasSize(1);
    }

    @Test
    void aMistypedOrUnshapeableInterfaceIsOneLine(Lab lab) {
        Host host = lab.pair().near();
        assertOneLine(host.tryShaper("daemon", "eht0"), "no interface eht0", "eth0");
        host.startDaemon();
        assertOneLine(host.tryShaper("set", "a", "--dev", "lo", "--total", "1mbit"), "loopback");
        assertThat(host.tryShaper("set", "a", "--total", "1mbit").err()).contains("no default route");
        host.sh("ip route add default via " + Pair.FAR_V4);
        assertThat(host.shaper("set a --total 1mbit").out()).startsWith("created a on eth0");
    }

    @Test
    void setWaitsForADaemonThatIsStarting(Lab lab) {
        Host host = lab.pair().near();
        Job set = host.start(SHAPER, "set", "a", "--total", "10mbit");
        host.start(SHAPER, "daemon", "eth0");
        assertThat(set.await().orThrow().out()).startsWith("created a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "INT"})
    void aSignalEndsItCleanlyAndTheServiceManagerHearsOfEachStage(String signal, Lab lab) {
        Host host = lab.pair().near();
        Path notify = lab.directory().resolve("notify");
        Path socket = lab.directory().resolve("control");
        Job manager = host.start("socat", "-u", "UNIX-RECV:" + notify, "STDOUT");
        Wait.until("the manager listens", () -> Files.exists(notify));
        Map<String, String> environment = Map.of(
                "NOTIFY_SOCKET", notify.toString(), "WATCHDOG_USEC", "300000", "SHAPER_SOCKET", socket.toString());
        // A test that a shell runs in the background inherits an ignored SIGINT.
        Job daemon = host.start(environment, List.of("env", "--default-signal", SHAPER, "daemon", "eth0"));
        manager.awaitOutput("READY=1");
        host.shaper("set a --total 10mbit --socket " + socket);
        manager.awaitOutput("WATCHDOG=1WATCHDOG=1");

        daemon.signal(signal);

        assertThat(daemon.await().status()).isZero();
        manager.awaitOutput("STOPPING=1");
        assertThat(socket).doesNotExist();
        assertThat(host.run("ip", "link")).doesNotContain(": shaper");
    }

    @Test
    @Timeout(60)
    void hangsUpOnASilentClientAndRunsWithANoexecTemporaryFolder(Lab lab) throws IOException {
        Host host = lab.pair().near();
        Path socket = lab.directory().resolve("control");
        host.startSh("mkdir t; mount -t tmpfs -o noexec none t; cd t; export SHAPER_JAVA_OPTS=-Djava.io.tmpdir=$PWD;"
                        + " exec '%s' daemon eth0 --socket %s".formatted(SHAPER, socket))
                .awaitOutput("ready");
        try (SocketChannel silent = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            host.shaper("set a --total 10mbit --socket " + socket);
            assertThat(new String(Channels.newInputStream(silent).readAllBytes(), UTF_8))
                    .contains("too slow");
        }
    }

    @Test
    void anExportThatCannotBeWrittenFails(Lab lab) {
        Host host = lab.pair().near();
        host.startDaemon("eth0");
        host.shaper("set a --total 10mbit");
        assertOneLine(host.startSh("'" + SHAPER + "' export >/dev/full").await(), "cut short");
        assertThat(host.sh("'%s' export | '%s' apply -".formatted(SHAPER, SHAPER)))
                .startsWith("unchanged");
    }

    static void assertOneLine(Result failed, String... parts) {
        assertThat(failed.status()).as(failed.toString()).isEqualTo(1);
        assertThat(failed.err()).hasLineCount(1).contains(parts);
    }
}
