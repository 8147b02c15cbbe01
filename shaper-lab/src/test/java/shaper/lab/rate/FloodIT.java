package shaper.lab.rate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import shaper.lab.Job;
import shaper.lab.Pair;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;
import tools.jackson.databind.JsonNode;

/** Under a flood the limits hold, memory stays flat, established flows keep their buckets and the command answers. */
class FloodIT extends ShapedLink {
    private static final int MAX_FLOWS = 1000;
    /** Room for the compiler, which is still at work in a daemon this young. */
    private static final long MEMORY_MARGIN_BYTES = 48 << 20;

    @Override
    String[] daemonArguments() {
        return new String[] {Pair.DEV, "--max-flows", Integer.toString(MAX_FLOWS)};
    }

    @Test
    void moreFlowsThanTheTableHolds() {
        // At this rate a flow's bucket takes seconds to refill, so its entry can't be reclaimed.
        near.shaper("set flood --addr " + ALICE + " --per-flow 200 --total 5mbit");
        Arrivals arrivals = new Arrivals(link.far(), "flood", "ip daddr " + ALICE);

        Arrivals.Rate passed = besideAnEstablishedFlow(Flood.udp(10 * MAX_FLOWS, 500, Flood.MANY_PORTS), arrivals);

        assertThat(passed.bitsPerSecond()).isPositive().isLessThan(5.5 * MBIT);
        assertThat(counter("flood", "out", "flows")).isLessThanOrEqualTo(MAX_FLOWS);
        assertThat(outbound().required("overflowed").asLong()).isPositive();
    }

    @Test
    void synsToRandomPorts() {
        near.shaper("set flood --addr " + ALICE + " --total 1mbit");
        Arrivals arrivals = new Arrivals(link.far(), "flood", "ip daddr " + ALICE);

        assertThat(besideAnEstablishedFlow(Flood.syn(10 * MAX_FLOWS), arrivals).bitsPerSecond())
                .isCloseTo(MBIT, MARGIN);
    }

    @Test
    void fragmentsThatNeverComplete() {
        near.shaper("set flood --addr " + ALICE + " --total 5mbit");
        // Netfilter's egress hook runs before the daemon's, which so sees first fragments alone.
        near.run(
                "nft",
                "table netdev cut { chain c { type filter hook egress device eth0 priority 0; ip frag-off & 0x1fff != 0 drop; }; }");
        Arrivals arrivals = new Arrivals(link.far(), "flood", "ip daddr " + ALICE);

        Arrivals.Rate passed = besideAnEstablishedFlow(Flood.udp(10_000, 3000, Flood.MANY_PORTS), arrivals);

        assertThat(passed.bitsPerSecond()).isPositive().isLessThan(5.5 * MBIT);
    }

    @Test
    void tinyPacketsBeyondTheDaemonsCapacity() {
        near.shaper("set flood --addr " + ALICE + " --total 5mbit");
        Arrivals arrivals = new Arrivals(link.far(), "flood", "ip daddr " + ALICE);
        Job flood = Flood.udp(Flood.FLAT_OUT, 18, 1).start(near, ALICE, 15);
        Wait.sleep(Duration.ofSeconds(1));
        long memoryBefore = daemon.residentBytes();

        assertThat(arrivals.over(Duration.ofSeconds(2)).bitsPerSecond()).isCloseTo(5 * MBIT, MARGIN);
        assertThat(daemon.residentBytes()).isLessThan(memoryBefore + MEMORY_MARGIN_BYTES);
        assertThat(counter("flood", "out", "dropped")).isPositive();

        // One sender can't outrun the daemon, so it is held back, for less time than makes traffic bypass it.
        near.run("sh", "-c", "kill -s STOP %1$d; sleep 0.12; kill -s CONT %1$d".formatted(daemon.pid()));
        flood.stop();
        assertThat(outbound().required("overload_drops").asLong()).isPositive();
    }

    /** Checks everything but the flood's own limit, and returns how much of the flood passed. */
    private Arrivals.Rate besideAnEstablishedFlow(Flood flood, Arrivals arrivals) {
        near.shaper("set established --addr " + BOB + " --per-flow 10mbit");
        Running<Transfer> established = iperfTo(BOB).seconds(5).start();
        Wait.sleep(Duration.ofMillis(300));
        flood.start(near, ALICE, 15);
        Wait.sleep(Duration.ofMillis(1500));
        long memoryBefore = daemon.residentBytes();

        Arrivals.Rate passed = arrivals.over(Duration.ofSeconds(2));

        assertThat(daemon.residentBytes()).isLessThan(memoryBefore + MEMORY_MARGIN_BYTES);
        assertThat(counter("flood", "out", "dropped")).isPositive();
        assertThat(established.await().bitsPerSecond()).isCloseTo(10 * MBIT, MARGIN);
        return passed;
    }

    private JsonNode outbound() {
        return near.status().requiredAt("/interfaces/0/out");
    }
}
