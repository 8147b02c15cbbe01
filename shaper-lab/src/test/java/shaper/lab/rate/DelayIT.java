package shaper.lab.rate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.lab.Echoes;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Received;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;
import tools.jackson.databind.JsonNode;

/** A limit keeps queues short, and still fills a long path. */
class DelayIT extends ShapedLink {
    @ParameterizedTest(name = "{0} Mbit/s")
    @ValueSource(ints = {10, 100})
    void pingStaysLowBesideFourStreams(int mbit) {
        near.shaper("set link --total " + mbit + "mbit");
        Echoes shaped = pingBesideFourStreams();
        near.shaper("rm link");
        near.sh("tc qdisc add dev eth0 root tbf rate " + mbit + "mbit burst 64k latency 25ms");
        Echoes tbf = pingBesideFourStreams();

        assertThat(shaped.lost()).isZero();
        assertThat(shaped.medianMs()).isLessThan(4).isLessThan(tbf.medianMs() / 3);
    }

    @Test
    void ecnMarksInsteadOfDroppingAndTheQueueStaysShort() {
        near.sysctl("net.ipv4.tcp_ecn", 1);
        near.shaper("set link --total 100mbit");

        Running<Transfer> streams = link.iperf().streams(4).start();
        Wait.sleep(Duration.ofSeconds(2));
        JsonNode during = near.rule("link").required("out");
        Transfer transfer = streams.await();

        assertThat(transfer.bitsPerSecond()).isCloseTo(100 * MBIT, MARGIN);
        assertThat(during.required("ecn_marked").asLong()).isPositive();
        assertThat(during.required("dropped").asLong()).isZero();
        assertThat(during.required("queue_delay_ns").asDouble() / 1e6).isLessThan(25);
        // A sender on a busy machine may probe for a loss that didn't happen.
        assertThat(transfer.retransmits()).isLessThan(20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cubic", "bbr"})
    void oneStreamFillsTheLimitOverALongPath(String congestion, Lab lab) {
        Pair path = lab.delayedPair(Duration.ofMillis(40));
        path.near().startDaemon(Pair.DEV);
        path.near().shaper("set link --total 20mbit");

        Received received = path.iperf().congestion(congestion).seconds(5).run().received();

        assertThat(received.between(1.5, 4.9).bitsPerSecond()).isBetween(17 * MBIT, 21 * MBIT);
    }

    private Echoes pingBesideFourStreams() {
        Running<Transfer> streams = link.iperf().streams(4).seconds(2).start();
        Wait.sleep(Duration.ofMillis(600));
        Echoes echoes = link.ping().count(50).run();
        streams.await();
        return echoes;
    }
}
