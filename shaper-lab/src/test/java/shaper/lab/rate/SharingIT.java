package shaper.lab.rate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;

/** Who gets what when several hosts and rules meet. */
class SharingIT extends ShapedLink {
    @Test
    void eachHostGetsTheDefaultUnlessItHasItsOwnRate() {
        near.shaper("set default --addr 192.0.2.8/29 --per-host 2mbit");
        near.shaper("set alice --addr " + ALICE + " --per-host 8mbit");

        Running<Transfer> alice = iperfTo(ALICE).start();
        Running<Transfer> bob = iperfTo(BOB).streams(3).seconds(5).start();
        Running<Transfer> carol = iperfTo(CAROL).reverse().start();

        assertThat(alice.await().bitsPerSecond()).isCloseTo(8 * MBIT, MARGIN);
        assertThat(bob.await().bitsPerSecond()).isCloseTo(2 * MBIT, MARGIN);
        assertThat(carol.await().bitsPerSecond()).isCloseTo(2 * MBIT, MARGIN);
    }

    @Test
    void reconnectingRefillsNothing() {
        near.shaper("set hosts --proto udp --per-host 2mbit --burst 100kB");
        Arrivals arrivals = new Arrivals(link.far(), "flood", "meta l4proto udp");

        // Every datagram is a new flow.
        Flood.udp(1000, 1000, Flood.MANY_PORTS).start(near, ALICE, 10);
        Wait.sleep(Duration.ofMillis(500));

        assertThat(arrivals.over(Duration.ofMillis(1500)).bitsPerSecond()).isCloseTo(2 * MBIT, MARGIN);
    }

    @Test
    void eightStreamsWinNoMoreThanOne() {
        near.shaper("set link --total 40mbit");

        Running<Transfer> eight = iperfTo(ALICE).streams(8).start();
        Transfer one = iperfTo(BOB).run();

        assertThat(one.bitsPerSecond()).isCloseTo(20 * MBIT, MARGIN);
        assertThat(eight.await().bitsPerSecond()).isCloseTo(20 * MBIT, MARGIN);
    }

    @ParameterizedTest(name = "on {0} ports")
    @ValueSource(ints = {1, Flood.MANY_PORTS})
    void aUdpFloodTakesOnlyItsHostsShare(int ports) {
        near.shaper("set link --total 20mbit");
        Arrivals flood = new Arrivals(link.far(), "flood", "ip daddr " + ALICE);
        Flood.udp(6000, 1400, ports).start(near, ALICE, 15);

        Running<Transfer> stream = iperfTo(BOB).start();
        Wait.sleep(Duration.ofMillis(500));

        assertThat(flood.over(Duration.ofSeconds(2)).bitsPerSecond()).isCloseTo(10 * MBIT, MARGIN);
        assertThat(stream.await().bitsPerSecond()).isCloseTo(10 * MBIT, MARGIN);
    }

    @Test
    void nestedTotalsAllHoldAndAnExemptionEscapesThem() {
        near.shaper("set link --total 30mbit");
        near.shaper("set alice --addr " + ALICE + " --total 5mbit");
        near.shaper("set carol --addr " + CAROL + " --exempt");

        Running<Transfer> alice = iperfTo(ALICE).start();
        Running<Transfer> bob = iperfTo(BOB).start();
        Running<Transfer> carol = iperfTo(CAROL).options("--bitrate", "100M").start();

        assertThat(alice.await().bitsPerSecond()).isCloseTo(5 * MBIT, MARGIN);
        assertThat(bob.await().bitsPerSecond()).isCloseTo(25 * MBIT, MARGIN);
        assertThat(carol.await().bitsPerSecond()).isGreaterThan(80 * MBIT);
    }

    @Test
    void aGuaranteeHoldsAndIsLentOutWhenUnused() {
        near.shaper("set link --total 40mbit");
        near.shaper("set alice --addr " + ALICE + " --min 30mbit");

        Running<Transfer> bob = iperfTo(BOB).seconds(4).start();
        Transfer alice = iperfTo(ALICE).seconds(2).run();

        assertThat(alice.bitsPerSecond()).isBetween(28 * MBIT, 37 * MBIT);
        assertThat(bob.await().received().between(2.8, 3.9).bitsPerSecond()).isCloseTo(40 * MBIT, MARGIN);
    }

    @Test
    void higherPrioritiesAreServedFirst() {
        near.shaper("set link --total 40mbit");
        near.shaper("set alice --addr " + ALICE + " --priority high --total 25mbit");
        near.shaper("set carol --addr " + CAROL + " --priority low");

        Running<Transfer> low = iperfTo(CAROL).seconds(4).start();
        Wait.sleep(Duration.ofMillis(300));
        Running<Transfer> normal = iperfTo(BOB).start();
        Running<Transfer> high = iperfTo(ALICE).start();

        assertThat(high.await().bitsPerSecond()).isCloseTo(25 * MBIT, MARGIN);
        assertThat(normal.await().bitsPerSecond()).isCloseTo(15 * MBIT, withinPercentage(20));
        assertThat(low.await().received().between(1.2, 3).bitsPerSecond()).isLessThan(3 * MBIT);
    }
}
