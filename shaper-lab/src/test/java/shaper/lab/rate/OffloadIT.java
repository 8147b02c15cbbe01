package shaper.lab.rate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.lab.Pair;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;

/** Busy flows under their limits stay in the kernel, and nothing but speed shows it. */
class OffloadIT extends ShapedLink {
    private long offloaded(String direction) {
        return near.status()
                .requiredAt("/interfaces/0/" + direction + "/offloaded")
                .asLong();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theKernelCountsAsTheDaemonDoes(boolean inboundIpv6) {
        String direction = inboundIpv6 ? "in" : "out";
        near.shaper("set high --port 5201 --total 500gbit");

        Transfer transfer = (inboundIpv6
                        ? link.iperf6().largeBlocks().reverse()
                        : link.iperf().largeBlocks())
                .seconds(2)
                .run();
        Wait.sleep(Duration.ofMillis(100));

        long packets = counter("high", direction, "packets");
        double bytes = (double) counter("high", direction, "bytes");
        double sentBytes =
                transfer.clientReport().requiredAt("/end/sum_sent/bytes").asLong();
        assertThat(offloaded(direction)).isGreaterThan(packets / 2);
        assertThat(bytes).isCloseTo(sentBytes * transfer.frameBytesPerPayloadByte(), withinPercentage(1));
        assertThat(bytes / (double) packets).isCloseTo(1514, withinPercentage(2));
    }

    @Test
    void aLowerRateTakesTheLeaseBack() {
        near.shaper("set limit --total 500gbit");
        Running<Transfer> running = link.iperf().largeBlocks().seconds(5).start();
        Wait.until("the stream is offloaded", () -> offloaded("out") > 0);

        near.shaper("set limit --total 100mbit");

        assertThat(running.await().received().between(4, 4.9).bitsPerSecond()).isCloseTo(100 * MBIT, MARGIN);
    }

    @Test
    void handOversReorderNothing() {
        near.shaper("set limit --proto udp --total 2gbit");
        receiveOnOneProcessor();
        Running<Transfer> running = link.iperf().udp(200 * MBIT).seconds(4).start();

        for (int i = 1; i <= 8; i++) {
            Wait.sleep(Duration.ofMillis(100));
            near.shaper("set limit --total " + (2000 + i) + "mbit");
        }

        assertThat(running.await().reorderedDatagrams()).isZero();
        assertThat(offloaded("out")).isPositive();
    }

    @Test
    void aFlowThatHoversAtItsLimitReordersUnderOneInTenThousand() {
        near.shaper("set limit --proto udp --total " + Surges.LIMIT);
        receiveOnOneProcessor();

        Surges surges = Surges.send(link);

        long throughDaemon = near.status().requiredAt("/interfaces/0/out/sent").asLong();
        assertThat(Math.min(offloaded("out"), throughDaemon))
                .as("packets that went the rarer way")
                .isGreaterThan(surges.received() / 50);
        assertThat(surges.reordered() * 10_000).isLessThan(surges.received());
    }

    /** A veth delivers on the sender's processor, so it would reorder by itself if that changed. */
    private void receiveOnOneProcessor() {
        link.far().sh("echo 1 > /sys/class/net/" + Pair.DEV + "/queues/rx-0/rps_cpus");
    }

    @Test
    void noOffloadSendsEverythingThroughTheDaemon() {
        daemon.stop();
        near.startDaemon(Pair.DEV, "--no-offload");
        near.shaper("set high --total 500gbit");

        link.iperf().largeBlocks().seconds(1).run();

        assertThat(counter("high", "out", "packets")).isGreaterThan(10_000);
        assertThat(offloaded("out")).isZero();
    }
}
