package shaper.lab.rate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.lab.Received;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;

/** The receiver gets the rate that was set. */
class RateIT extends ShapedLink {
    @Test
    @Tag("attach")
    void eachDirectionHasItsOwnRate() {
        near.sh("ethtool -K eth0 gro on");
        link.far().sh("ethtool -K eth0 tso off");
        near.shaper("set link --total in=5mbit,out=2mbit");

        assertThat(link.iperf().run().bitsPerSecond()).isCloseTo(2 * MBIT, MARGIN);
        assertThat(link.iperf().reverse().run().bitsPerSecond()).isCloseTo(5 * MBIT, MARGIN);

        // Each direction now also carries the other's acknowledgements, which iperf3 doesn't count.
        Transfer both = link.iperf().bidirectional().run();
        assertThat(both.toServer().steady().bitsPerSecond()).isBetween(1.5 * MBIT, 2.2 * MBIT);
        assertThat(both.toClient().steady().bitsPerSecond()).isBetween(4.3 * MBIT, 5.5 * MBIT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cubic", "bbr"})
    void tcpGetsTheRateInBothFamiliesAndDirections(String congestion) {
        near.shaper("set each --per-flow 50mbit");

        List<Running<Transfer>> transfers = List.of(
                link.iperf().port(5201).congestion(congestion).start(),
                link.iperf().port(5202).congestion(congestion).reverse().start(),
                link.iperf6().port(5203).congestion(congestion).start(),
                link.iperf6().port(5204).congestion(congestion).reverse().start());

        assertThat(transfers)
                .allSatisfy(each -> assertThat(each.await().bitsPerSecond()).isCloseTo(50 * MBIT, MARGIN));
    }

    @Test
    @Tag("attach")
    void holdsAGigabit() {
        near.shaper("set link --total 1gbit");
        assertThat(link.iperf().seconds(2).run().bitsPerSecond()).isCloseTo(1000 * MBIT, MARGIN);
    }

    @Test
    void udpOfferedAtTwiceTheLimitGetsTheLimit() {
        near.shaper("set each --per-flow 20mbit");

        Running<Transfer> out = link.iperf().udp(40 * MBIT).seconds(2).start();
        Transfer in =
                link.iperf6().port(5202).udp(40 * MBIT).seconds(2).reverse().run();

        assertThat(out.await().bitsPerSecond()).isCloseTo(20 * MBIT, MARGIN);
        assertThat(in.bitsPerSecond()).isCloseTo(20 * MBIT, MARGIN);
        assertThat(counter("each", "in", "dropped")).isPositive();
    }

    @Test
    void bothFamiliesShareOneTotalAndOtherPortsGoFree() {
        near.shaper("set ports --port 5201-5202 --total 20mbit");

        Running<Transfer> v4 = link.iperf().start();
        Running<Transfer> v6 = link.iperf6().port(5202).start();
        Transfer other = link.iperf().port(5203).options("--bitrate", "100M").run();

        assertThat(v4.await().bitsPerSecond() + v6.await().bitsPerSecond()).isCloseTo(20 * MBIT, MARGIN);
        assertThat(other.bitsPerSecond()).isGreaterThan(80 * MBIT);
    }

    @Test
    void perFlowGivesEachStreamTheRateAndTotalAQuarter() {
        near.shaper("set flows --port 5201 --per-flow 20mbit");
        near.shaper("set together --port 5202 --total 20mbit");

        Running<Transfer> perFlow = link.iperf().streams(4).start();
        Transfer total = link.iperf().port(5202).streams(4).run();

        assertThat(perFlow.await().received().steady().streamBitsPerSecond())
                .hasSize(4)
                .allSatisfy(rate -> assertThat(rate).isCloseTo(20 * MBIT, MARGIN));
        assertThat(total.received().steady().streamBitsPerSecond())
                .hasSize(4)
                .allSatisfy(rate -> assertThat(rate).isCloseTo(5 * MBIT, MARGIN));
    }

    @Test
    void changesDuringATransferKeepItAndLeaveOtherRulesAlone() {
        near.shaper("set changing --port 5201 --total 10mbit");
        near.shaper("set bystander --port 5202 --total 20mbit");
        Running<Transfer> bystander = link.iperf().port(5202).seconds(7).start();
        Running<Transfer> changing =
                link.iperf().options("--bitrate", "100M").seconds(7).start();
        long startNs = System.nanoTime();

        assertThat(near.shaper("set changing --total 10mbit").out()).startsWith("unchanged");
        Wait.sleep(Duration.ofMillis(1300));
        double beforeChange = secondsSince(startNs);
        near.shaper("set changing --total 40mbit");
        double afterChange = secondsSince(startNs);
        Wait.sleep(Duration.ofMillis(1800));
        double beforeRemoval = secondsSince(startNs);
        near.shaper("rm changing");
        double afterRemoval = secondsSince(startNs);

        Received received = changing.await().received();
        assertThat(received.between(0.5, beforeChange - 0.2).bitsPerSecond()).isCloseTo(10 * MBIT, MARGIN);
        assertThat(received.between(afterChange + 0.1, beforeRemoval - 0.2).bitsPerSecond())
                .isCloseTo(40 * MBIT, MARGIN);
        assertThat(received.between(beforeChange, afterChange + 0.5).bitsPerSecond())
                .isLessThan(44 * MBIT);
        assertThat(received.between(afterRemoval, 7).bitsPerSecond()).isGreaterThan(80 * MBIT);
        assertThat(bystander.await().bitsPerSecond()).isCloseTo(20 * MBIT, MARGIN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void offloadsDoNotChangeTheRate(String offloads) {
        near.sh("ethtool -K eth0 tso %1$s gso %1$s".formatted(offloads));
        near.shaper("set slow --port 5201 --total 75kbit");
        near.shaper("set fast --port 5202 --total 10mbit");

        // At 75 kbit/s one lost segment hides a second of data from iperf3, so the frames are counted as they arrive.
        Arrivals slow = Arrivals.passing(link.far(), "slow", "tcp dport 5201");
        link.iperf().seconds(10).start();
        Running<Transfer> fast = link.iperf().port(5202).start();
        Wait.until("the first burst is over", () -> slow.packets() > 20);

        assertThat(slow.over(Duration.ofSeconds(3)).bitsPerSecond()).isCloseTo(75_000, MARGIN);
        assertThat(fast.await().bitsPerSecond()).isCloseTo(10 * MBIT, MARGIN);
    }

    private static double secondsSince(long startNs) {
        return (System.nanoTime() - startNs) / 1e9;
    }
}
