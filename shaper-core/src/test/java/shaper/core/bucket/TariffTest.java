package shaper.core.bucket;

import static org.assertj.core.api.Assertions.assertThat;
import static shaper.core.rule.Protocols.TCP;
import static shaper.core.rule.Protocols.UDP;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import shaper.core.packet.Frame;
import shaper.core.packet.Packet;
import shaper.core.rule.Charge;

class TariffTest {
    @ParameterizedTest
    @CsvSource({"FRAME, 1514, 54", "IP, 1500, 40", "PAYLOAD, 1460, 16", "WIRE, 1538, 84"})
    void aFullSegmentAndAnEmptyOneCostWhatTheManualSays(Charge charge, long full, long empty) {
        Tariff tariff = new Tariff(charge, 0, false);
        assertThat(tariff.bytes(new Frame(false, TCP, 1460).parse(), 1)).isEqualTo(full);
        assertThat(tariff.bytes(new Frame(false, TCP, 0).parse(), 1)).isEqualTo(empty);
    }

    @ParameterizedTest
    @EnumSource
    void aSuperPacketCostsWhatItsSegmentsWouldEachWithTheOverhead(Charge charge) {
        Tariff plain = new Tariff(charge, 0, false);
        long full = plain.bytes(new Frame(true, UDP, 1200).tags(0x8100).parse(), 1);
        long last = plain.bytes(new Frame(true, UDP, 300).tags(0x8100).parse(), 1);
        Packet packet =
                new Frame(true, UDP, 40 * 1200 + 300).tags(0x8100).gso(1200).parse();

        Tariff withOverhead = new Tariff(charge, 10, false);
        assertThat(withOverhead.bytes(packet, 7)).isEqualTo(7 * (full + 10));
        assertThat(withOverhead.bytes(packet, 41)).isEqualTo(40 * (full + 10) + last + 10);
    }

    @ParameterizedTest
    @EnumSource
    void dataHiddenInHeadersIsNotFree(Charge charge) {
        Tariff tariff = new Tariff(charge, 0, false);
        int[] tags = IntStream.generate(() -> 0x8100).limit(350).toArray();
        assertThat(tariff.bytes(new Frame(true, UDP, 0).extensions(new int[88]).parse(), 1))
                .isGreaterThan(1200);
        assertThat(tariff.bytes(new Frame(false, UDP, 0).tags(tags).parse(), 1)).isGreaterThan(1200);
    }
}
