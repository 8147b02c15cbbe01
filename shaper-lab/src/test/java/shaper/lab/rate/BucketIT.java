package shaper.lab.rate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import shaper.lab.Received;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;
import tools.jackson.databind.JsonNode;

/** Bursts, policing, what is charged, other units, and the corners of the arithmetic. */
class BucketIT extends ShapedLink {
    @Test
    void theFirstSecondHasOnlyTheBurstThatWasAskedFor() {
        near.shaper("set plain --port 5201 --total 10mbit");
        near.shaper("set bursty --port 5202 --total 10mbit --burst 1MB");
        Wait.sleep(Duration.ofSeconds(1));

        Running<Transfer> plain = link.iperf().udp(30 * MBIT).seconds(2).start();
        Received bursty =
                link.iperf().port(5202).udp(30 * MBIT).seconds(2).run().received();

        assertThat(plain.await().received().between(0, 1).bitsPerSecond()).isBetween(9 * MBIT, 10.5 * MBIT);
        assertThat(bursty.between(0, 1).bitsPerSecond()).isCloseTo(18 * MBIT, MARGIN);
        assertThat(bursty.between(1, 1.9).bitsPerSecond()).isCloseTo(10 * MBIT, MARGIN);
    }

    @Test
    void policingDropsTheExcessWithoutQueueing() {
        near.shaper("set police --proto udp --total 10mbit --police");

        Running<Transfer> flood = link.iperf().udp(20 * MBIT).seconds(2).start();
        Wait.sleep(Duration.ofMillis(700));
        JsonNode during = near.rule("police").required("out");

        assertThat(flood.await().bitsPerSecond()).isCloseTo(10 * MBIT, MARGIN);
        assertThat(during.required("dropped").asLong()).isPositive();
        assertThat(during.required("queue_delay_ns").asDouble() / 1e6).isLessThan(1);
    }

    @Test
    void chargesTheBytesThatTheRuleNames() {
        // Small datagrams set the modes well apart: 50 bytes of payload make 78 of IP, 92 of frame and 116 on the wire.
        Map<String, Integer> chargedBytes =
                Map.of("payload", 50, "ip", 78, "frame", 92, "wire", 116, "frame --overhead 58", 150);
        List<String> modes = List.copyOf(chargedBytes.keySet());
        for (int i = 0; i < modes.size(); i++) {
            near.shaper(
                    "set r%d --proto udp --port %d --total 50kB/s --charge %s".formatted(i, 5201 + i, modes.get(i)));
        }

        Map<String, Running<Transfer>> transfers = new HashMap<>();
        modes.forEach(mode -> transfers.put(
                mode,
                link.iperf().port(5201 + modes.indexOf(mode)).udp(600_000, 50).start()));

        transfers.forEach((mode, transfer) -> assertThat(
                        transfer.await().received().steady().payloadBitsPerSecond())
                .as(mode)
                .isCloseTo(400_000.0 * 50 / chargedBytes.get(mode), withinPercentage(5)));
    }

    @Test
    void chargingPayloadMakesIperfShowTheNumberThatWasSet() {
        near.shaper("set link --total 50mbit --charge payload");
        // Charging frames would show 4.4% less.
        assertThat(link.iperf().run().received().steady().payloadBitsPerSecond())
                .isCloseTo(50 * MBIT, withinPercentage(3));
    }

    @Test
    void limitsPacketsAndNewConnections() {
        near.shaper("set packets --proto udp --total 500pkt/s");
        near.shaper("set connections --proto tcp --per-host 50conn/s");
        Arrivals datagrams = new Arrivals(link.far(), "datagrams", "udp dport " + Flood.FIRST_PORT);
        Arrivals syns = new Arrivals(link.far(), "syns", "ip daddr " + ALICE + " tcp flags syn");

        Flood.udp(3000, 100, 1).start(near, ALICE, 15);
        Flood.syn(500).start(near, ALICE, 15);

        // A connection's own packets are not counted against it.
        assertThat(iperfTo(BOB).options("--bitrate", "100M").seconds(1).run().bitsPerSecond())
                .isGreaterThan(50 * MBIT);
        assertThat(datagrams.over(Duration.ofSeconds(1)).packetsPerSecond()).isCloseTo(500, MARGIN);
        assertThat(syns.over(Duration.ofSeconds(1)).packetsPerSecond()).isCloseTo(50, MARGIN);
    }

    @Test
    void aRatePast32BitsDoesNotWrap() {
        // Cut to 32 bits, this would be 1 Mbit/s.
        String bytesPerSecond = Long.toString((1L << 32) + 125_000);
        near.shaper("set huge --total " + bytesPerSecond);
        near.shaper("set idle --total 10gbit");
        // Bytes a second times nanoseconds passes 63 bits after 2.2 s at the larger rate.
        Wait.sleep(Duration.ofMillis(2500));

        assertThat(link.iperf().seconds(1).run().bitsPerSecond()).isGreaterThan(500 * MBIT);
        assertThat(near.shaper("set huge --total " + bytesPerSecond).out()).startsWith("unchanged");
        assertThat(near.shaper("export").out().replace(".", "")).containsAnyOf(bytesPerSecond, "34360738368");
    }

    @Test
    void tinyRatesKeepMovingWhateverThePacketSize() {
        near.shaper("set small --addr " + ALICE + " --total 2000");
        near.shaper("set large --addr " + BOB + " --total 1000");
        Arrivals small = new Arrivals(link.far(), "small", "ip daddr " + ALICE);
        Arrivals large = new Arrivals(link.far(), "large", "ip daddr " + BOB);

        // Each of these arrivals earns one byte, and a frame of the others is more than a second's worth.
        Flood.udp(2000, 18, 1).start(near, ALICE, 15);
        Flood.udp(20, 1400, 1).start(near, BOB, 15);
        // Past the first burst, of two frames.
        Wait.sleep(Duration.ofSeconds(1));
        long largeBefore = large.packets();

        assertThat(small.over(Duration.ofMillis(4400)).bitsPerSecond()).isCloseTo(16_000, MARGIN);
        assertThat(large.packets() - largeBefore).isBetween(3L, 4L);
    }
}
