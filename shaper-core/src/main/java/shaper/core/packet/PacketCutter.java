package shaper.core.packet;

import java.nio.ByteBuffer;
import shaper.core.rule.Protocols;

/**
 * Takes pieces off the front of a super-packet without copying payload. {@link #cutFront} rewrites the headers for the
 * piece alone. Once that has been sent, {@link #keepRest} writes headers for the remainder over the piece's last bytes.
 */
public final class PacketCutter {
    /** A super-packet with longer headers than this goes whole. */
    static final int MAX_HEADER_BYTES = 512;

    private static final int TCP_SEQUENCE = 4;
    private static final int TCP_FLAGS = 13;
    private static final int TCP_CHECKSUM = 16;
    private static final int UDP_LENGTH = 4;
    private static final int UDP_CHECKSUM = 6;
    private static final int FIN_AND_PSH = 0x09;
    private static final int CWR = 0x80;

    private final byte[] headers = new byte[MAX_HEADER_BYTES];

    /** Makes a frame of the first so many segments, at the packet's start, and returns its length. */
    public int cutFront(Packet packet, int count) {
        if (count == packet.segments) {
            return packet.length;
        }
        packet.buffer.get(packet.start, headers, 0, packet.payloadOffset);
        int length = packet.payloadOffset + packet.payloadBytes(count);
        clearTcpFlags(packet, FIN_AND_PSH);
        writeLengths(packet, length, count);
        return length;
    }

    /** Follows {@link #cutFront} with the same count. The view then holds the remainder, which may be no segments. */
    public void keepRest(Packet packet, int count) {
        if (count == packet.segments) {
            packet.segments = 0;
            packet.length = 0;
            return;
        }
        int cutBytes = packet.payloadBytes(count);
        packet.start += cutBytes;
        packet.length -= cutBytes;
        packet.segments -= count;
        ByteBuffer buffer = packet.buffer;
        buffer.put(packet.start, headers, 0, packet.payloadOffset);
        if (packet.has(Packet.IPV4)) {
            int ip = packet.start + packet.networkOffset;
            Checksums.setIpv4Field(buffer, ip, 4, buffer.getChar(ip + 4) + count);
        }
        if (packet.has(Packet.TCP)) {
            int sequence = packet.start + packet.transportOffset + TCP_SEQUENCE;
            buffer.putInt(sequence, buffer.getInt(sequence) + cutBytes);
        }
        clearTcpFlags(packet, CWR);
        VirtioHeader.clearGsoEcn(buffer, packet.start);
        writeLengths(packet, packet.length, packet.segments);
    }

    private static void writeLengths(Packet packet, int length, int segments) {
        ByteBuffer buffer = packet.buffer;
        int ip = packet.start + packet.networkOffset;
        int ipBytes = length - packet.networkOffset;
        if (packet.has(Packet.PPPOE)) {
            buffer.putChar(ip - 4, (char) (ipBytes + 2));
        }
        if (packet.has(Packet.IPV4)) {
            Checksums.setIpv4Field(buffer, ip, 2, ipBytes);
        } else {
            buffer.putChar(ip + 4, (char) (ipBytes - 40));
        }

        boolean tcp = packet.has(Packet.TCP);
        int transport = packet.start + packet.transportOffset;
        int transportBytes = length - packet.transportOffset;
        int checksum = tcp ? TCP_CHECKSUM : UDP_CHECKSUM;
        if (!tcp) {
            buffer.putChar(transport + UDP_LENGTH, (char) transportBytes);
        }
        buffer.putChar(
                transport + checksum,
                Checksums.pseudoHeader(packet, tcp ? Protocols.TCP : Protocols.UDP, transportBytes));
        VirtioHeader.deferChecksum(buffer, packet.start, packet.transportOffset - VirtioHeader.BYTES, checksum);
        if (segments == 1) {
            VirtioHeader.clearGso(buffer, packet.start);
        }
    }

    private static void clearTcpFlags(Packet packet, int flags) {
        if (packet.has(Packet.TCP)) {
            int field = packet.start + packet.transportOffset + TCP_FLAGS;
            packet.buffer.put(field, (byte) (packet.buffer.get(field) & ~flags));
        }
    }
}
