package shaper.core.packet;

/** The two ECN bits of an IP header. */
public final class Ecn {
    private static final int IPV4_BITS = 0x0003;
    private static final int IPV6_BITS = 0x0030;

    private Ecn() {}

    /** Whether the sender has said that it understands a mark. */
    public static boolean isCapable(Packet packet) {
        return packet.has(Packet.IPV4 | Packet.IPV6)
                && (firstWord(packet) & (packet.has(Packet.IPV4) ? IPV4_BITS : IPV6_BITS)) != 0;
    }

    /** Marks a capable packet as having met congestion. */
    public static void mark(Packet packet) {
        int ip = packet.start + packet.networkOffset;
        if (packet.has(Packet.IPV4)) {
            Checksums.setIpv4Field(packet.buffer, ip, 0, firstWord(packet) | IPV4_BITS);
        } else {
            packet.buffer.putChar(ip, (char) (firstWord(packet) | IPV6_BITS));
        }
    }

    private static int firstWord(Packet packet) {
        return packet.buffer.getChar(packet.start + packet.networkOffset);
    }
}
