package shaper.core.packet;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of one frame in the pool's buffer. A super-packet is several segments behind one set of headers.
 *
 * <pre>
 *  start           networkOffset   transportOffset   payloadOffset            length
 *  | virtio | link | IP            | TCP or UDP      | segment | segment | ... |
 * </pre>
 *
 * Offsets are from {@code start}. A header that is missing or malformed has no length, and counts as payload.
 */
public final class Packet {
    /** A full frame on an ordinary Ethernet. */
    public static final int FRAME_BYTES = 1514;

    /** The most that one IP datagram holds, whole or in fragments. */
    public static final int MAX_DATAGRAM_BYTES = 65_535;

    static final int IPV4 = 1;
    static final int IPV6 = 1 << 1;
    static final int TCP = 1 << 2;
    static final int SYN = 1 << 3;
    static final int PPPOE = 1 << 4;
    static final int SOURCE_ROUTED = 1 << 5;
    static final int CUTTABLE = 1 << 6;
    static final int FIRST_FRAGMENT = 1 << 7;
    static final int LATER_FRAGMENT = 1 << 8;
    static final int FOLLOWS_FIRST = 1 << 9;

    final ByteBuffer buffer;
    private final int unchargedBytes;

    int start;
    int length;
    int networkOffset;
    int transportOffset;
    int payloadOffset;
    int segments;
    int segmentPayloadBytes;
    int flags;

    /** Of a fragment: its IP id when parsed, and then its handle in {@link Datagrams}. */
    int datagram;

    int earlyFragmentBytes;

    @Nullable
    LinkControl linkControl;

    /** The added bytes are those in every frame that the link doesn't carry, such as a tag that the packet path adds. */
    public Packet(ByteBuffer buffer, int addedBytes) {
        this.buffer = buffer;
        this.unchargedBytes = VirtioHeader.BYTES + addedBytes;
    }

    public int start() {
        return start;
    }

    /** With the virtio header. */
    public int length() {
        return length;
    }

    public int segments() {
        return segments;
    }

    /** The length that the first segment would have on its own. */
    public int segmentLength() {
        return payloadOffset + payloadBytes(1);
    }

    /** All the headers that each segment carries on the link. */
    public int headerBytes() {
        return Math.max(payloadOffset - unchargedBytes, 0);
    }

    /** Those of them from the IP header on. */
    public int ipHeaderBytes() {
        return payloadOffset - networkOffset;
    }

    /** The payload of the first so many segments. */
    public int payloadBytes(int count) {
        return count == segments ? length - payloadOffset : count * segmentPayloadBytes;
    }

    /** What the link carries for the first so many segments. */
    public long frameBytes(int count) {
        return payloadBytes(count) + (long) count * headerBytes();
    }

    /** The nearest that the packet can be cut to this many segments. */
    public int nearestCut(long count) {
        return has(CUTTABLE) ? Math.clamp(count, 1, segments) : segments;
    }

    /** Whether this asks for a new TCP connection. */
    public boolean isSyn() {
        return has(SYN);
    }

    public boolean isFragment() {
        return has(FIRST_FRAGMENT | LATER_FRAGMENT);
    }

    /** Whether this is a fragment whose datagram's first went before it. Dropping it would waste that one. */
    public boolean followsFirstFragment() {
        return has(FOLLOWS_FIRST);
    }

    /** Of a first fragment: the bytes of its datagram that came before it, when their ports weren't known. */
    public int earlyFragmentBytes() {
        return earlyFragmentBytes;
    }

    public @Nullable LinkControl linkControl() {
        return linkControl;
    }

    boolean has(int anyOfFlags) {
        return (flags & anyOfFlags) != 0;
    }
}
