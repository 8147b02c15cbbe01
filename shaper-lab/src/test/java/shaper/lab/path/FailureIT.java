package shaper.lab.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.lab.Echoes;
import shaper.lab.Job;
import shaper.lab.Pair;
import shaper.lab.Result;
import shaper.lab.Running;
import shaper.lab.Wait;
import shaper.lab.rate.Arrivals;
import shaper.lab.rate.Flood;
import shaper.lab.rate.ShapedLink;
import tools.jackson.databind.JsonNode;

/** Whatever happens to the daemon, the link carries on, and nothing is left behind. */
@Tag("attach")
class FailureIT extends ShapedLink {
    /** The promise is 300 ms. The rest is for a ping that runs late on a busy machine. */
    private static final double MAX_OUTAGE_MS = 450;

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "STOP", "TERM"})
    void trafficOutlivesASignal(String signal) {
        near.shaper("set link --total 10mbit");
        assertThat(outageMs(() -> daemon.signal(signal))).isLessThan(MAX_OUTAGE_MS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ip link set shaper2o down", "ip link delete shaper2i"})
    void aLostTapFailsOpenAndIsMadeAgain(String sabotage) {
        near.shaper("set link --total 10mbit");

        assertThat(outageMs(() -> near.sh(sabotage))).isLessThan(MAX_OUTAGE_MS);

        Wait.until("it attaches again", () -> daemon.err().split("attached to eth0", -1).length > 2);
        assertThat(link.iperf().seconds(2).run().bitsPerSecond()).isCloseTo(10 * MBIT, MARGIN);
    }

    @Test
    void aLoopThatDiesFailsOpenAndEndsTheDaemon() {
        near.shaper("set link --total 10mbit");

        // The kernel refuses to poll more descriptors than a process may have.
        assertThat(outageMs(() -> near.sh("prlimit --nofile=2: --pid " + daemon.pid())))
                .isLessThan(MAX_OUTAGE_MS);

        Result end = daemon.await();
        assertThat(end.status()).isEqualTo(1);
        assertThat(end.err()).contains("cannot wait for input");
    }

    private double outageMs(Runnable fault) {
        Running<Echoes> pings = link.ping().every(Duration.ofMillis(10)).startOpenEnded();
        Wait.sleep(Duration.ofMillis(200));
        fault.run();
        Wait.sleep(Duration.ofMillis(800));
        return pings.await().longestGapMs();
    }

    @Test
    void sigtermSendsWhatWasQueued() {
        near.shaper("set slow --proto udp --total 100");
        Arrivals arrivals = new Arrivals(link.far(), "slow", "udp dport 9");
        near.sh("ping -c 1 " + Pair.FAR_V4);
        near.sh("head -c 6000 /dev/zero > six; socat -u -b 1000 OPEN:six UDP:" + Pair.FAR_V4 + ":9");
        long kept = 6 - counter("slow", "out", "dropped");
        assertThat(arrivals.packets()).isLessThan(kept);

        assertThat(daemon.stop().status()).isZero();

        assertThat(arrivals.packets()).isEqualTo(kept);
    }

    @Test
    void nothingIsLeftBehind() {
        String before = network();

        near.shaper("set link --total 10mbit");
        assertThat(network()).isNotEqualTo(before);
        near.shaper("rm link");
        assertThat(network()).as("after the last rule").isEqualTo(before);

        near.shaper("set link --total 10mbit");
        daemon.stop();
        assertThat(network()).as("after SIGTERM").isEqualTo(before);

        daemon = near.startDaemon(Pair.DEV);
        near.shaper("set link --total 10mbit");
        daemon.kill();
        near.startDaemon(Pair.DEV);
        assertThat(network()).as("after SIGKILL and a restart").isEqualTo(before);
    }

    private String network() {
        return near.sh("ip -details link; ethtool -k eth0; tc qdisc; tc filter show dev eth0 ingress;"
                + " tc filter show dev eth0 egress");
    }

    @Test
    void afterAFreezeItResumesWithNoBurstAndOwnsUpToTheBypass() {
        near.shaper("set link --proto udp --total 1mbit");
        Arrivals arrivals = new Arrivals(link.far(), "flood", "meta l4proto udp");
        Job flood = Flood.udp(2000, 1000, 1).start(near, Pair.FAR_V4, 15);
        Wait.sleep(Duration.ofMillis(300));

        daemon.signal("STOP");
        Wait.sleep(Duration.ofSeconds(1));
        flood.stop();
        long whileFrozen = arrivals.packets();
        daemon.signal("CONT");
        Wait.sleep(Duration.ofMillis(300));

        assertThat(arrivals.packets()).as("the 400 or so in the ring are stale").isEqualTo(whileFrozen);
        JsonNode out = near.status().requiredAt("/interfaces/0/out");
        assertThat(out.required("bypassed").asLong()).isBetween(whileFrozen / 2, whileFrozen);
        assertThat(near.shaper("status").out()).contains("bypass");
        Flood.udp(2000, 1000, 1).start(near, Pair.FAR_V4, 15);
        assertThat(arrivals.over(Duration.ofSeconds(1)).bitsPerSecond()).isCloseTo(MBIT, MARGIN);
    }
}
