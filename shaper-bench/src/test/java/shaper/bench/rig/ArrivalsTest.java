package shaper.bench.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import shaper.bench.rig.Arrivals.Packet;

class ArrivalsTest {
    @Test
    void startsAtTheFirstDataAndCountsASuperPacketAsItsSegments() {
        ByteBuffer pcap = ByteBuffer.allocate(200).position(24);
        pcap.putInt(7).putInt(0).putInt(0).putInt(74);
        pcap.putInt(7).putInt(750_000_000).putInt(2).putInt(1514).putShort((short) 0);
        pcap.putInt(8).putInt(0).putInt(0).putInt(66 + 10 * 1448);
        pcap.putInt(8).putInt(250_000_000).putInt(0).putInt(66);

        assertThat(Arrivals.parse(pcap.flip()).packets())
                .containsExactly(new Packet(0, 1514), new Packet(0.25, 15_140), new Packet(0.5, 66));
    }

    @Test
    void theRateIsExactWhereverTheIntervalCutsThePackets() {
        Arrivals arrivals = new Arrivals(IntStream.range(0, 20)
                .mapToObj(i -> new Packet(i * 0.125, 1000))
                .toList());
        assertThat(arrivals.bitsPerSecond(0.4, 1.4)).isCloseTo(64_000, within(1e-6));
        assertThat(arrivals.bitsPerSecond(0.3, 2.24)).isCloseTo(64_000, within(1e-6));
    }

    @Test
    void windowErrorsDoNotCancel() {
        Arrivals arrivals = new Arrivals(List.of(new Packet(0.05, 1100), new Packet(0.15, 900)));
        assertThat(arrivals.meanWindowError(0, 0.2, 80_000)).isCloseTo(0.1, within(1e-9));
    }
}
