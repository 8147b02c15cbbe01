package shaper.core.bucket;

import shaper.core.packet.Packet;
import shaper.core.rule.Charge;
import shaper.core.rule.Rule;

/** How many bytes a rule counts for a packet. A super-packet counts as its segments. */
public record Tariff(Charge charge, int overheadBytes, boolean matchesByPort) {
    public static final Tariff FRAMES = new Tariff(Charge.FRAME, 0, false);

    /** Under a payload charge, empty packets would otherwise be unlimited. */
    private static final int MIN_PAYLOAD_BYTES = 16;
    /** More than any ordinary headers. Tags and IPv6 extensions can fill a frame, and would carry data for free. */
    private static final int MAX_FREE_HEADER_BYTES = 192;

    private static final int MIN_ETHERNET_FRAME_BYTES = 60;

    /** The preamble, the frame check sequence and the gap between frames. */
    private static final int ETHERNET_WIRE_BYTES = 8 + 4 + 12;

    public static Tariff of(Rule rule) {
        Tariff tariff = new Tariff(
                rule.charge(), rule.overheadBytes(), !rule.match().ports().isEmpty());
        return tariff.isPlain() ? FRAMES : tariff;
    }

    /** Whether all but first fragments cost just their {@link Packet#frameBytes}. */
    public boolean countsFrames() {
        return charge == Charge.FRAME && overheadBytes == 0;
    }

    /** Whether every packet costs just its {@link Packet#frameBytes}. */
    public boolean isPlain() {
        return countsFrames() && !matchesByPort;
    }

    /** The cost of a packet's first so many segments. */
    public long bytes(Packet packet, int segments) {
        long bytes = charge == Charge.FRAME ? packet.frameBytes(segments) : otherBytes(packet, segments);
        return bytes + (long) segments * overheadBytes + (matchesByPort ? packet.earlyFragmentBytes() : 0);
    }

    private long otherBytes(Packet packet, long segments) {
        int payloadBytes = packet.payloadBytes((int) segments);
        int excessHeaderBytes = Math.max(packet.headerBytes() - MAX_FREE_HEADER_BYTES, 0);
        if (charge == Charge.IP) {
            return payloadBytes + segments * Math.max(packet.ipHeaderBytes(), excessHeaderBytes);
        }
        if (charge == Charge.PAYLOAD) {
            return Math.max(payloadBytes + segments * excessHeaderBytes, segments * MIN_PAYLOAD_BYTES);
        }
        return Math.max(packet.frameBytes((int) segments), segments * MIN_ETHERNET_FRAME_BYTES)
                + segments * ETHERNET_WIRE_BYTES;
    }
}
