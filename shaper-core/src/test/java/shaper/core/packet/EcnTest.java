package shaper.core.packet;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import shaper.core.rule.Protocols;

class EcnTest {
    @Property
    void aSenderIsCapableIfItSetsEitherBit(@ForAll boolean ipv6, @ForAll @IntRange(max = 3) int bits) {
        Frame frame = new Frame(ipv6, Protocols.UDP, 10);
        frame.ecn = bits;
        assertThat(Ecn.isCapable(frame.parse())).isEqualTo(bits != 0);
    }

    @Test
    void aFrameThatIsNotIpIsNeverCapable() {
        assertThat(Ecn.isCapable(Frame.parse(Frame.ofType(0x8847, "ffff"), new FlowKey())))
                .isFalse();
    }

    @Test
    void aMarkKeepsTheHeaderChecksumRightWhateverItWas() {
        Frame frame = new Frame(false, Protocols.ICMP, 0);
        for (int id = 0; id < 1 << 16; id++) {
            frame.id = id;
            frame.ecn = 2;
            Packet packet = frame.parse();
            Ecn.mark(packet);
            frame.ecn = 3;
            assertThat(packet.buffer).isEqualTo(frame.parse().buffer);
        }
    }

    @Test
    void aMarkDoesNotMendACorruptHeader() {
        Packet packet = new Frame(false, Protocols.UDP, 10).parse();
        byte[] bytes = packet.buffer.array();
        bytes[packet.networkOffset + 8]++;
        Ecn.mark(packet);
        assertThat(Frame.sum(bytes, packet.networkOffset, packet.transportOffset))
                .isNotEqualTo(0xffff);
    }
}
