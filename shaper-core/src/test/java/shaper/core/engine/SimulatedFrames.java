package shaper.core.engine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The simulation's frames: IPv4 TCP with 1,514 bytes to a full segment. Only the headers are written, which keeps hours
 * of traffic cheap. The sender's number rides in the Ethernet address.
 */
final class SimulatedFrames {
    static final int HEADER_BYTES = 54;
    static final int FULL_PAYLOAD_BYTES = 1460;
    static final int SERVER_PORT = 5201;

    private static final int ETHERNET = 10;
    private static final int IP = ETHERNET + 14;
    private static final int TCP = IP + 20;

    /** The sequence number counts payload bytes, as in TCP. */
    record Header(int sender, int address, int port, int sequence, int payloadBytes, boolean ecn, boolean syn) {}

    record Delivery(long atNs, int sequence, int payloadBytes, int segments, boolean marked) {
        long frameBytes() {
            return payloadBytes + (long) segments * HEADER_BYTES;
        }
    }

    private SimulatedFrames() {}

    static int write(ByteBuffer buffer, int start, Header header) {
        boolean gso = header.payloadBytes() > FULL_PAYLOAD_BYTES;
        buffer.put(start, new byte[ETHERNET + HEADER_BYTES])
                .put(start + 1, (byte) (gso ? 1 : 0))
                .putChar(start + 4, nativeOrder(gso ? FULL_PAYLOAD_BYTES : 0))
                .putInt(start + ETHERNET, header.sender())
                .putChar(start + IP - 2, (char) 0x0800)
                .putChar(start + IP, (char) (header.ecn() ? 0x4502 : 0x4500))
                .putChar(start + IP + 2, (char) (40 + header.payloadBytes()))
                .put(start + IP + 9, (byte) 6)
                .putInt(start + IP + 12, header.address())
                .putInt(start + IP + 16, 0xc0000201)
                .putChar(start + TCP, (char) header.port())
                .putChar(start + TCP + 2, (char) SERVER_PORT)
                .putInt(start + TCP + 4, header.sequence())
                .putChar(start + TCP + 12, (char) (header.syn() ? 0x5002 : 0x5010));
        return ETHERNET + HEADER_BYTES + header.payloadBytes();
    }

    /** Rewrites a frame as one fragment of a datagram. A later one has no ports. */
    static void makeFragment(ByteBuffer buffer, int start, int datagram, int index, boolean last) {
        buffer.putChar(start + IP + 4, (char) datagram)
                .putChar(start + IP + 6, (char) ((last ? 0 : 0x2000) | index * 185));
        if (index > 0) {
            buffer.putInt(start + TCP, 0);
        }
    }

    static int sender(ByteBuffer buffer, int start) {
        return buffer.getInt(start + ETHERNET);
    }

    static Delivery read(ByteBuffer buffer, int start, int length, long nowNs) {
        int payloadBytes = length - ETHERNET - HEADER_BYTES;
        boolean marked = (buffer.get(start + IP + 1) & 3) == 3;
        return new Delivery(nowNs, buffer.getInt(start + TCP + 4), payloadBytes, segments(payloadBytes), marked);
    }

    static int segments(int payloadBytes) {
        return Math.max(Math.ceilDiv(payloadBytes, FULL_PAYLOAD_BYTES), 1);
    }

    private static char nativeOrder(int value) {
        return ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? (char) value : Character.reverseBytes((char) value);
    }
}
