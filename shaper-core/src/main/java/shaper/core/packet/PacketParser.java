package shaper.core.packet;

import java.nio.ByteBuffer;
import shaper.core.rule.Protocols;

/**
 * Finds a frame's headers and its flow. Every read is checked against the frame's own length, and whatever can't be
 * understood is left as payload: a malformed packet is still some flow's, and is charged in full.
 */
public final class PacketParser {
    private static final int ETHERNET_BYTES = 14;
    private static final int VLAN_BYTES = 4;
    private static final int PPPOE_BYTES = 8;
    private static final int IPV4_BYTES = 20;
    private static final int IPV6_BYTES = 40;
    private static final int TCP_BYTES = 20;
    private static final int UDP_BYTES = 8;

    private static final int MAX_LLC_LENGTH = 1500;
    private static final int ETHER_IPV4 = 0x0800;
    private static final int ETHER_ARP = 0x0806;
    private static final int ETHER_VLAN = 0x8100;
    private static final int ETHER_IPV6 = 0x86dd;
    private static final int ETHER_LACP = 0x8809;
    private static final int ETHER_PPPOE_DISCOVERY = 0x8863;
    private static final int ETHER_PPPOE_SESSION = 0x8864;
    private static final int ETHER_EAPOL = 0x888e;
    private static final int ETHER_QINQ = 0x88a8;
    private static final int ETHER_LLDP = 0x88cc;
    private static final int ETHER_OLD_QINQ = 0x9100;
    private static final int PPP_IPV4 = 0x0021;
    private static final int PPP_IPV6 = 0x0057;
    private static final int PPP_FIRST_CONTROL = 0x8000;

    private static final int IPV6_HOP_BY_HOP = 0;
    private static final int IPV6_ROUTING = 43;
    private static final int IPV6_FRAGMENT = 44;
    private static final int IPV6_AUTHENTICATION = 51;
    private static final int IPV6_DESTINATION_OPTIONS = 60;

    private PacketParser() {}

    /** Fills in the view and the key. False if this is too short to be a frame at all. */
    public static boolean parse(Packet packet, int start, int length, FlowKey key) {
        packet.start = start;
        packet.length = length;
        packet.segments = 1;
        packet.flags = 0;
        packet.earlyFragmentBytes = 0;
        packet.linkControl = null;
        if (length < VirtioHeader.BYTES + ETHERNET_BYTES) {
            return false;
        }
        int etherType = parseLink(packet);
        boolean isIp =
                etherType == ETHER_IPV4 ? parseIpv4(packet, key) : etherType == ETHER_IPV6 && parseIpv6(packet, key);
        if (!isIp) {
            int addresses = start + VirtioHeader.BYTES;
            key.setLink(packet.buffer.getLong(addresses + 4) << 16, packet.buffer.getLong(addresses) & ~0xffffL);
        } else if (!packet.has(Packet.LATER_FRAGMENT)) {
            parseTransport(packet, key);
        }
        countSegments(packet, key);
        return true;
    }

    /** Steps over VLAN tags and PPPoE, and returns the type of what they carry. */
    private static int parseLink(Packet packet) {
        int offset = VirtioHeader.BYTES + ETHERNET_BYTES;
        int type = u16(packet, offset - 2);
        while ((type == ETHER_VLAN || type == ETHER_QINQ || type == ETHER_OLD_QINQ)
                && fits(packet, offset, VLAN_BYTES)) {
            offset += VLAN_BYTES;
            type = u16(packet, offset - 2);
        }
        if (type == ETHER_PPPOE_SESSION && fits(packet, offset, PPPOE_BYTES)) {
            offset += PPPOE_BYTES;
            packet.flags |= Packet.PPPOE;
            int protocol = u16(packet, offset - 2);
            if (protocol >= PPP_FIRST_CONTROL) {
                packet.linkControl = LinkControl.LINK_PROTOCOL;
            }
            type = protocol == PPP_IPV4 ? ETHER_IPV4 : protocol == PPP_IPV6 ? ETHER_IPV6 : type;
        } else if (type != ETHER_IPV4 && type != ETHER_IPV6) {
            packet.linkControl = switch (type) {
                case ETHER_ARP -> LinkControl.ARP;
                case ETHER_LACP, ETHER_LLDP, ETHER_EAPOL, ETHER_PPPOE_DISCOVERY -> LinkControl.LINK_PROTOCOL;
                default -> type <= MAX_LLC_LENGTH ? LinkControl.LINK_PROTOCOL : null;
            };
        }
        packet.networkOffset = offset;
        endNetworkHeaders(packet, offset);
        return type;
    }

    private static boolean parseIpv4(Packet packet, FlowKey key) {
        int ip = packet.networkOffset;
        if (!fits(packet, ip, IPV4_BYTES)) {
            return false;
        }
        long addresses = packet.buffer.getLong(packet.start + ip + 12);
        key.setIp(false, addresses & ~0xffff_ffffL, 0, addresses << 32, 0);
        key.setProtocol(u8(packet, ip + 9));
        packet.flags |= Packet.IPV4;
        int headerBytes = Math.max((u8(packet, ip) & 0xf) * 4, IPV4_BYTES);
        endNetworkHeaders(packet, Math.min(ip + headerBytes, packet.length));
        if (headerBytes > IPV4_BYTES) {
            packet.flags |= Packet.SOURCE_ROUTED; // It may be. Options are too rare to be worth telling apart.
        }
        int fragment = u16(packet, ip + 6);
        if ((fragment & 0x3fff) != 0) {
            packet.flags |= (fragment & 0x1fff) == 0 ? Packet.FIRST_FRAGMENT : Packet.LATER_FRAGMENT;
            packet.datagram = key.protocol() << 16 | u16(packet, ip + 4);
        }
        return true;
    }

    private static boolean parseIpv6(Packet packet, FlowKey key) {
        if (!fits(packet, packet.networkOffset, IPV6_BYTES)) {
            return false;
        }
        ByteBuffer buffer = packet.buffer;
        int ip = packet.start + packet.networkOffset;
        key.setIp(
                true,
                buffer.getLong(ip + 8),
                buffer.getLong(ip + 16),
                buffer.getLong(ip + 24),
                buffer.getLong(ip + 32));
        packet.flags |= Packet.IPV6;
        int next = u8(packet, packet.networkOffset + 6);
        int offset = packet.networkOffset + IPV6_BYTES;
        while (!packet.has(Packet.LATER_FRAGMENT) && fits(packet, offset, 8)) {
            int bytes = parseExtension(packet, next, offset);
            if (bytes == 0 || !fits(packet, offset, bytes)) {
                break;
            }
            next = u8(packet, offset);
            offset += bytes;
        }
        key.setProtocol(next);
        endNetworkHeaders(packet, offset);
        return true;
    }

    /** The length of an IPv6 extension header, or zero if this type isn't one. */
    private static int parseExtension(Packet packet, int type, int offset) {
        if (type == IPV6_ROUTING) {
            packet.flags |= Packet.SOURCE_ROUTED;
        }
        if (type == IPV6_FRAGMENT && (u16(packet, offset + 2) & 0xfff9) != 0) {
            packet.flags &= ~Packet.FIRST_FRAGMENT;
            packet.flags |= u16(packet, offset + 2) < 8 ? Packet.FIRST_FRAGMENT : Packet.LATER_FRAGMENT;
            packet.datagram = packet.buffer.getInt(packet.start + offset + 4);
        }
        return switch (type) {
            case IPV6_HOP_BY_HOP, IPV6_ROUTING, IPV6_DESTINATION_OPTIONS -> (u8(packet, offset + 1) + 1) * 8;
            case IPV6_AUTHENTICATION -> (u8(packet, offset + 1) + 2) * 4;
            case IPV6_FRAGMENT -> 8;
            default -> 0;
        };
    }

    private static void parseTransport(Packet packet, FlowKey key) {
        int offset = packet.transportOffset;
        int protocol = key.protocol();
        if (!fits(packet, offset, 4)) {
            return;
        }
        if (Protocols.hasPorts(protocol)) {
            key.setPorts(packet.buffer.getInt(packet.start + offset));
        }
        if (protocol == Protocols.TCP && fits(packet, offset, TCP_BYTES)) {
            int headerBytes = (u8(packet, offset + 12) >> 4) * 4;
            if (headerBytes >= TCP_BYTES && fits(packet, offset, headerBytes)) {
                packet.payloadOffset += headerBytes;
                boolean synWithoutAck = (u8(packet, offset + 13) & 0x12) == 0x02;
                packet.flags |= Packet.TCP | (synWithoutAck ? Packet.SYN : 0);
            }
        } else if (protocol == Protocols.UDP && fits(packet, offset, UDP_BYTES)) {
            packet.payloadOffset += UDP_BYTES;
            if (isDhcpPort(key.port(true)) && isDhcpPort(key.port(false))) {
                packet.linkControl = LinkControl.DHCP;
            }
        } else if (protocol == Protocols.ICMPV6 && key.isIpv6()) {
            int type = u8(packet, offset);
            if ((type >= 130 && type <= 137) || type == 143) {
                packet.linkControl = LinkControl.NEIGHBOUR_DISCOVERY;
            }
        }
    }

    private static void countSegments(Packet packet, FlowKey key) {
        ByteBuffer buffer = packet.buffer;
        // What the kernel gives as hdr_len is the length of its first buffer, and it would copy that much on a write.
        VirtioHeader.setHeaderLength(buffer, packet.start, packet.payloadOffset - VirtioHeader.BYTES);
        int gsoType = VirtioHeader.gsoType(buffer, packet.start);
        int gsoSize = gsoType == 0 ? 0 : VirtioHeader.gsoSize(buffer, packet.start);
        if (gsoSize == 0) {
            return;
        }
        packet.segmentPayloadBytes = gsoSize;
        packet.segments = Math.max(Math.ceilDiv(packet.length - packet.payloadOffset, gsoSize), 1);
        if (packet.segments == 1) {
            VirtioHeader.clearGso(buffer, packet.start);
            return;
        }
        int fittingType = key.protocol() == Protocols.UDP
                ? VirtioHeader.GSO_UDP
                : key.isIpv6() ? VirtioHeader.GSO_TCP_V6 : VirtioHeader.GSO_TCP_V4;
        // A source route hides the destination that the transport checksum covers.
        if (gsoType == fittingType
                && packet.payloadOffset > packet.transportOffset
                && packet.payloadOffset <= PacketCutter.MAX_HEADER_BYTES
                && packet.length - packet.networkOffset <= Packet.MAX_DATAGRAM_BYTES + (key.isIpv6() ? IPV6_BYTES : 0)
                && !packet.has(Packet.SOURCE_ROUTED)
                && !packet.isFragment()) {
            packet.flags |= Packet.CUTTABLE;
        }
    }

    private static boolean isDhcpPort(int port) {
        return port == 67 || port == 68 || port == 546 || port == 547;
    }

    private static void endNetworkHeaders(Packet packet, int offset) {
        packet.transportOffset = offset;
        packet.payloadOffset = offset;
    }

    private static boolean fits(Packet packet, int offset, int bytes) {
        return offset + bytes <= packet.length;
    }

    private static int u8(Packet packet, int offset) {
        return packet.buffer.get(packet.start + offset) & 0xff;
    }

    private static int u16(Packet packet, int offset) {
        return packet.buffer.getChar(packet.start + offset);
    }
}
