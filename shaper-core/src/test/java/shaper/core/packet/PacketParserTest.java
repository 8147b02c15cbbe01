package shaper.core.packet;

import static org.assertj.core.api.Assertions.assertThat;
import static shaper.core.rule.Protocols.ICMP;
import static shaper.core.rule.Protocols.ICMPV6;
import static shaper.core.rule.Protocols.TCP;
import static shaper.core.rule.Protocols.UDP;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacketParserTest {
    private final FlowKey key = new FlowKey();

    @Property(tries = 300, seed = "1")
    void findsTheFlowAndCountsASuperPacketAsItsSegments(@ForAll long seed) {
        Random random = new Random(seed);
        Frame frame = Frame.cuttable(random);
        frame.ipv4OptionBytes = 4 * random.nextInt(11);
        frame.ipv6Extensions = random.ints(random.nextInt(5), 0, 4)
                .map(i -> new int[] {0, 43, 51, 60}[i])
                .toArray();

        Packet packet = Frame.parse(frame.bytes(), key);

        assertThat(Frame.fields(key)).isEqualTo(Frame.fields(frame.key()));
        assertThat(packet.segments()).isEqualTo(frame.segments());
        int count = random.nextInt(frame.segments()) + 1;
        assertThat(packet.payloadBytes(count)).isEqualTo(frame.slice(0, count).payload.length);
        assertThat(packet.frameBytes(count))
                .isEqualTo(IntStream.range(0, count)
                        .map(i -> frame.slice(i, 1).onWire().length)
                        .sum());
    }

    @Property(tries = 30, seed = "2")
    void aFrameCutShortAnywhereIsChargedInFull(@ForAll long seed) {
        byte[] whole = Frame.cuttable(new Random(seed)).gso(0).bytes();
        for (int length = 24; length < Math.min(whole.length, 200); length++) {
            assertThat(Frame.parse(Arrays.copyOf(whole, length), key).frameBytes(1))
                    .isEqualTo(length - 10);
        }
    }

    @Test
    void lessThanAnEthernetHeaderIsNoFrame() {
        assertThat(PacketParser.parse(new Packet(ByteBuffer.allocate(23), 0), 0, 23, key))
                .isFalse();
    }

    @Test
    void bytesThatTheLinkDoesNotCarryAreNotCharged() {
        byte[] tagged = new Frame(false, TCP, 2000).tags(0x8100).gso(1000).bytes();
        Packet packet = new Packet(ByteBuffer.wrap(tagged), 4);
        PacketParser.parse(packet, 0, tagged.length, key);
        assertThat(packet.frameBytes(2)).isEqualTo(2 * 1054);
    }

    @Test
    void theKernelsHeaderLengthIsReplacedByTheTrueOne() {
        byte[] right = new Frame(true, TCP, 3000).gso(1000).bytes();
        byte[] read = right.clone();
        read[2] = read[3] = 9;
        assertThat(Frame.parse(read, key).buffer.array()).isEqualTo(right);
    }

    @Test
    void aSuperPacketOfOneSegmentBecomesAPlainOne() {
        Frame frame = new Frame(false, UDP, 1000).gso(1000);
        assertThat(frame.parse().buffer.array()).isEqualTo(frame.gso(0).bytes());
    }

    @Test
    void aSuperPacketWhoseHeadersCannotBeRewrittenGoesWhole() {
        Frame withOptions = new Frame(false, TCP, 3000).gso(1000);
        withOptions.ipv4OptionBytes = 8;
        byte[] ofTheWrongType = new Frame(true, TCP, 3000).gso(1000).bytes();
        ofTheWrongType[1] = 1;

        assertThat(withOptions.parse().nearestCut(1)).isEqualTo(3);
        assertThat(Frame.parse(ofTheWrongType, key).nearestCut(1)).isEqualTo(3);
        assertThat(new Frame(true, TCP, 3000).gso(1000).extensions(43).parse().nearestCut(1))
                .isEqualTo(3);
        assertThat(new Frame(true, TCP, 3000)
                        .gso(1000)
                        .extensions(new int[40])
                        .parse()
                        .nearestCut(1))
                .isEqualTo(3);
        assertThat(new Frame(true, TCP, 3000).gso(1000).parse().nearestCut(1)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"0x02, true", "0xc2, true", "0x12, false", "0x10, false"})
    void onlyASynWithoutAnAckAsksForAConnection(int flags, boolean asks) {
        Frame frame = new Frame(false, TCP, 0);
        frame.tcpFlags = flags;
        assertThat(frame.parse().isSyn()).isEqualTo(asks);
    }

    @Test
    void icmpAndLaterFragmentsHaveNoPorts() {
        Frame.parse(new Frame(false, ICMP, 56).bytes(), key);
        assertThat(key.protocol()).isEqualTo(ICMP);
        assertThat(key.hasPorts()).isFalse();

        Frame.parse(new Frame(true, UDP, 56).fragment(1448, false).bytes(), key);
        assertThat(key.protocol()).isEqualTo(UDP);
        assertThat(key.hasPorts()).isFalse();
    }

    @Test
    void aFrameThatIsNotIpIsNamedByItsEthernetAddresses() {
        Frame.parse(Frame.ofType(0x8847, "00".repeat(50)), key);
        assertThat(key.isIp()).isFalse();
        assertThat(key.addressHigh(true)).isEqualTo(0x0200_0000_0001_0000L);
        assertThat(key.addressHigh(false)).isEqualTo(0x0200_0000_0002_0000L);
    }

    @ParameterizedTest
    @CsvSource({
        "0x0806, 0001, ARP",
        "0x8100, 00640806, ARP",
        "0x0026, 424203, LINK_PROTOCOL",
        "0x8809, 01, LINK_PROTOCOL",
        "0x88cc, 02, LINK_PROTOCOL",
        "0x888e, 01, LINK_PROTOCOL",
        "0x8863, 1109, LINK_PROTOCOL",
        "0x8864, 110000010002c021, LINK_PROTOCOL",
        "0x8864, 1100000100020021,",
        "0x8847, 00,"
    })
    void linkControlIsKnownByItsType(int etherType, String rest, LinkControl kind) {
        assertThat(Frame.parse(Frame.ofType(etherType, rest), key).linkControl())
                .isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource({"false, 68, 67, DHCP", "true, 546, 547, DHCP", "false, 40000, 67,", "false, 68, 5201,"})
    void dhcpNeedsBothItsPorts(boolean ipv6, int source, int destination, LinkControl kind) {
        assertThat(new Frame(ipv6, UDP, 300).ports(source, destination).parse().linkControl())
                .isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource({"true, 135, NEIGHBOUR_DISCOVERY", "true, 143, NEIGHBOUR_DISCOVERY", "true, 128,", "false, 135,"})
    void neighbourDiscoveryIsLinkControlAndAPingIsNot(boolean ipv6, int type, LinkControl kind) {
        Frame frame = new Frame(ipv6, ICMPV6, 24).extensions(0);
        frame.icmpType = type;
        assertThat(frame.parse().linkControl()).isEqualTo(kind);
    }
}
