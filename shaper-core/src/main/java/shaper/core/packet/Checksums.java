package shaper.core.packet;

import java.nio.ByteBuffer;

/** The Internet checksum's ones' complement arithmetic. */
final class Checksums {
    private static final int IPV4_CHECKSUM = 10;

    private Checksums() {}

    /** Sets a 16-bit field of an IPv4 header and adjusts the checksum, so that a header that was corrupt stays so. */
    static void setIpv4Field(ByteBuffer buffer, int header, int field, int value) {
        int sum =
                (char) ~buffer.getChar(header + IPV4_CHECKSUM) + (char) ~buffer.getChar(header + field) + (char) value;
        buffer.putChar(header + field, (char) value).putChar(header + IPV4_CHECKSUM, (char) ~fold(sum));
    }

    /** The sum of a transport pseudo-header, not inverted: what the kernel expects where it finishes a checksum. */
    static char pseudoHeader(Packet packet, int protocol, int transportBytes) {
        boolean ipv4 = packet.has(Packet.IPV4);
        int addresses = packet.start + packet.networkOffset + (ipv4 ? 12 : 8);
        int sum = protocol + transportBytes;
        for (int i = 0; i < (ipv4 ? 8 : 32); i += 2) {
            sum += packet.buffer.getChar(addresses + i);
        }
        return fold(sum);
    }

    private static char fold(int sum) {
        int once = (sum & 0xffff) + (sum >>> 16);
        return (char) (once + (once >>> 16));
    }
}
