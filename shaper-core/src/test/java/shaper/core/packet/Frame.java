package shaper.core.packet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import shaper.core.rule.Prefix;
import shaper.core.rule.Protocols;

/** Builds frames as a TAP gives them. It shares no code with the parser or the cutter, so it is their oracle. */
public final class Frame implements Cloneable {
    static final int VIRTIO_BYTES = 10;
    static final int FIN = 0x01;
    static final int SYN = 0x02;
    static final int PSH = 0x08;
    static final int ACK = 0x10;
    static final int CWR = 0x80;

    boolean ipv6;
    int protocol;
    int[] tags = {};
    boolean pppoe;
    int ipv4OptionBytes;
    int[] ipv6Extensions = {};
    int ecn;
    int id = 7;
    int fragmentOffset;
    boolean moreFragments;
    int sourcePort = 40_000;
    int destinationPort = 5201;
    int sequence;
    int tcpFlags = ACK;
    int tcpOptionBytes;
    int icmpType = 8;
    int gsoSize;
    byte[] payload;

    public Frame(boolean ipv6, int protocol, int payloadBytes) {
        this.ipv6 = ipv6;
        this.protocol = protocol;
        payload = new byte[payloadBytes];
        new Random(payloadBytes).nextBytes(payload);
    }

    /** A TCP or UDP super-packet that can be cut, behind any mix of headers. */
    static Frame cuttable(Random random) {
        int gsoSize = random.nextBoolean() ? random.nextInt(1, 60) : random.nextInt(500, 1460);
        int protocol = random.nextBoolean() ? Protocols.TCP : Protocols.UDP;
        Frame frame = new Frame(random.nextBoolean(), protocol, random.nextInt(gsoSize + 1, gsoSize * 44));
        frame.gsoSize = gsoSize;
        frame.tags = new int[][] {{}, {0x8100}, {0x88a8, 0x8100}, {0x8100, 0x9100, 0x8100}}[random.nextInt(4)];
        frame.pppoe = random.nextInt(4) == 0;
        frame.ipv6Extensions = new int[][] {{}, {0}, {0, 60}}[random.nextInt(3)];
        frame.ecn = random.nextInt(4);
        frame.id = random.nextBoolean() ? random.nextInt(1 << 16) : 65_530;
        frame.sourcePort = random.nextInt(1024, 1 << 16);
        frame.sequence = random.nextBoolean() ? random.nextInt() : -100;
        frame.tcpFlags = ACK | (random.nextInt() & (FIN | PSH | CWR));
        frame.tcpOptionBytes = 4 * random.nextInt(11);
        return frame;
    }

    /** A frame of this Ethernet type, with these bytes after it. */
    static byte[] ofType(int etherType, String hex) {
        String macs = "020000000002" + "020000000001";
        return HexFormat.of().parseHex("00".repeat(VIRTIO_BYTES) + macs + "%04x".formatted(etherType) + hex);
    }

    /** Parses a frame in a buffer of exactly its size, so that any access outside it throws. */
    public static Packet parse(byte[] frame, FlowKey key) {
        Packet packet = new Packet(ByteBuffer.wrap(frame.clone()), 0);
        if (!PacketParser.parse(packet, 0, frame.length, key)) {
            throw new AssertionError("a frame of " + frame.length + " B was refused");
        }
        return packet;
    }

    public Packet parse() {
        return parse(bytes(), new FlowKey());
    }

    public Frame gso(int size) {
        gsoSize = size;
        return this;
    }

    public Frame tags(int... types) {
        tags = types;
        return this;
    }

    public Frame extensions(int... types) {
        ipv6Extensions = types;
        return this;
    }

    Frame fragment(int offset, boolean more) {
        fragmentOffset = offset;
        moreFragments = more;
        return this;
    }

    Frame ports(int source, int destination) {
        sourcePort = source;
        destinationPort = destination;
        return this;
    }

    FlowKey key() {
        return new FlowKey().set(protocol, Prefix.of(address(1)), sourcePort, Prefix.of(address(2)), destinationPort);
    }

    int segments() {
        return gsoSize == 0 ? 1 : Math.ceilDiv(payload.length, gsoSize);
    }

    /** What the sender would have built for just these segments. */
    Frame slice(int first, int count) {
        Frame slice = clone();
        slice.payload =
                Arrays.copyOfRange(payload, first * gsoSize, Math.min((first + count) * gsoSize, payload.length));
        slice.id += first;
        slice.sequence += first * gsoSize;
        slice.tcpFlags &= ~((first > 0 ? CWR : 0) | (first + count < segments() ? FIN | PSH : 0));
        slice.gsoSize = count == 1 ? 0 : gsoSize;
        return slice;
    }

    /** With a virtio header, and the transport checksum left for the kernel to finish. */
    public byte[] bytes() {
        byte[] frame = build(false);
        ByteBuffer out = ByteBuffer.allocate(VIRTIO_BYTES + frame.length).order(ByteOrder.nativeOrder());
        if (hasChecksum()) {
            int ecnBit = (tcpFlags & CWR) != 0 ? 0x80 : 0;
            int gsoType = protocol == Protocols.UDP ? 5 : (ipv6 ? 4 : 1) | ecnBit;
            int headerBytes = frame.length - payload.length;
            out.put((byte) 1).put((byte) (gsoSize == 0 ? 0 : gsoType));
            out.putChar((char) headerBytes).putChar((char) gsoSize);
            out.putChar((char) (frame.length - transport().length)).putChar((char) checksumOffset());
        }
        return out.put(VIRTIO_BYTES, frame).array();
    }

    /** As the link carries it. */
    byte[] onWire() {
        return build(true);
    }

    /** The ones' complement sum of RFC 1071. */
    static int sum(byte[] bytes, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += (bytes[i] & 0xffL) << ((i - from) % 2 == 0 ? 8 : 0);
        }
        return sum == 0 ? 0 : (int) ((sum - 1) % 0xffff) + 1;
    }

    private byte[] build(boolean finishChecksum) {
        byte[] transport = transport();
        if (hasChecksum()) {
            ByteBuffer covered = ByteBuffer.allocate(40 + transport.length);
            covered.put(address(1)).put(address(2)).putInt(transport.length).putInt(protocol);
            int pseudoBytes = covered.position();
            covered.put(transport);
            int checksum = finishChecksum
                    ? ~sum(covered.array(), 0, covered.position())
                    : sum(covered.array(), 0, pseudoBytes);
            ByteBuffer.wrap(transport).putChar(checksumOffset(), (char) checksum);
        }
        byte[] ip = ipv6 ? ipv6Header(transport.length) : ipv4Header(transport.length);
        ByteBuffer out = ByteBuffer.allocate(14 + 4 * tags.length + (pppoe ? 8 : 0) + ip.length + transport.length);
        out.put(ofType(0, ""), VIRTIO_BYTES, 12);
        Arrays.stream(tags).forEach(tag -> out.putInt(tag << 16 | 100));
        if (pppoe) {
            out.putInt(0x8864_1100).putChar((char) 1).putChar((char) (2 + ip.length + transport.length));
            out.putChar((char) (ipv6 ? 0x57 : 0x21));
        } else {
            out.putChar((char) (ipv6 ? 0x86dd : 0x0800));
        }
        return out.put(ip).put(transport).array();
    }

    private byte[] ipv4Header(int transportBytes) {
        int bytes = 20 + ipv4OptionBytes;
        ByteBuffer out = ByteBuffer.allocate(bytes);
        out.put((byte) (0x40 | bytes / 4)).put((byte) (0xb8 | ecn)).putChar((char) (bytes + transportBytes));
        out.putChar((char) id)
                .putChar((char) (isFragment() ? (moreFragments ? 0x2000 : 0) | fragmentOffset / 8 : 0x4000));
        out.put((byte) 64)
                .put((byte) protocol)
                .putChar((char) 0)
                .put(address(1))
                .put(address(2));
        return out.putChar(10, (char) ~sum(out.array(), 0, bytes)).array();
    }

    private byte[] ipv6Header(int transportBytes) {
        ByteBuffer out = ByteBuffer.allocate(40 + 16 * ipv6Extensions.length + (isFragment() ? 8 : 0));
        out.putInt(0x6b81_2345 | ecn << 20).putChar((char) (out.capacity() - 40 + transportBytes));
        out.put((byte) 0).put((byte) 64).put(address(1)).put(address(2));
        int nextField = 6;
        for (int type : ipv6Extensions) {
            out.put(nextField, (byte) type);
            nextField = out.position();
            // Each is 16 bytes, which an authentication header counts in other units.
            out.putChar((char) (type == 51 ? 2 : 1)).put(new byte[14]);
        }
        if (isFragment()) {
            out.put(nextField, (byte) 44);
            nextField = out.position();
            out.putInt(fragmentOffset | (moreFragments ? 1 : 0)).putInt(id);
        }
        return out.put(nextField, (byte) protocol).array();
    }

    private byte[] transport() {
        if (fragmentOffset > 0) {
            return payload;
        }
        int headerBytes = protocol == Protocols.TCP ? 20 + tcpOptionBytes : 8;
        ByteBuffer out = ByteBuffer.allocate(headerBytes + payload.length);
        int ports = sourcePort << 16 | destinationPort;
        switch (protocol) {
            case Protocols.TCP ->
                out.putInt(ports).putInt(sequence).putInt(1).putChar((char) ((headerBytes / 4) << 12 | tcpFlags));
            case Protocols.UDP -> out.putInt(ports).putChar((char) out.capacity());
            default -> out.put((byte) icmpType);
        }
        return out.put(headerBytes, payload).array();
    }

    /** The IPv6 addresses start with the IPv4 ones' bytes, so that only the family tells them apart. */
    private byte[] address(int host) {
        return Arrays.copyOf(new byte[] {(byte) 192, 0, 2, (byte) host}, ipv6 ? 16 : 4);
    }

    private boolean isFragment() {
        return fragmentOffset > 0 || moreFragments;
    }

    private boolean hasChecksum() {
        return Protocols.hasPorts(protocol) && !isFragment();
    }

    private int checksumOffset() {
        return protocol == Protocols.TCP ? 16 : 6;
    }

    @Override
    public Frame clone() {
        try {
            return (Frame) super.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** All that a key says, in a form that can be compared. */
    static List<Object> fields(FlowKey key) {
        return List.of(
                key.addressHigh(true),
                key.addressLow(true),
                key.addressHigh(false),
                key.addressLow(false),
                key.transport());
    }
}
