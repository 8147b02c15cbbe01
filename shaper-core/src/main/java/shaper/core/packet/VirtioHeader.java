package shaper.core.packet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The header that a TAP puts before each frame, in native byte order within a big-endian buffer.
 *
 * <pre>
 *  0       1          2         4          6            8             10
 *  | flags | gso_type | hdr_len | gso_size | csum_start | csum_offset |
 * </pre>
 */
public final class VirtioHeader {
    public static final int BYTES = 10;

    static final int GSO_TCP_V4 = 1;
    static final int GSO_TCP_V6 = 4;
    static final int GSO_UDP = 5;

    private static final int GSO_ECN = 0x80;
    private static final byte NEEDS_CHECKSUM = 1;
    private static final boolean SWAPPED = ByteOrder.nativeOrder() != ByteOrder.BIG_ENDIAN;

    private VirtioHeader() {}

    static int gsoType(ByteBuffer buffer, int start) {
        return buffer.get(start + 1) & ~GSO_ECN & 0xff;
    }

    static int gsoSize(ByteBuffer buffer, int start) {
        return swap(buffer.getChar(start + 4));
    }

    static void clearGso(ByteBuffer buffer, int start) {
        buffer.put(start + 1, (byte) 0).putChar(start + 4, (char) 0);
    }

    static void clearGsoEcn(ByteBuffer buffer, int start) {
        buffer.put(start + 1, (byte) gsoType(buffer, start));
    }

    static void setHeaderLength(ByteBuffer buffer, int start, int bytes) {
        buffer.putChar(start + 2, swap((char) bytes));
    }

    /** Asks the kernel to finish the transport checksum. The offsets are the header's in the frame and the field's in it. */
    static void deferChecksum(ByteBuffer buffer, int start, int headerOffset, int fieldOffset) {
        buffer.put(start, NEEDS_CHECKSUM)
                .putChar(start + 6, swap((char) headerOffset))
                .putChar(start + 8, swap((char) fieldOffset));
    }

    private static char swap(char value) {
        return SWAPPED ? Character.reverseBytes(value) : value;
    }
}
