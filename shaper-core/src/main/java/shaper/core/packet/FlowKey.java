package shaper.core.packet;

import shaper.core.rule.Prefix;
import shaper.core.rule.Protocols;
import shaper.core.table.Key;

/**
 * What names a flow: protocol, both addresses and both ports. Addresses are left-aligned, as in {@link Prefix}. A frame
 * that isn't IP is named by its Ethernet addresses.
 *
 * <pre>
 *  first, second   third, fourth   fifth, from the top
 *  | source        | destination   | 3 flags, protocol (8 bits), source port (16), destination port (16) |
 * </pre>
 */
public final class FlowKey extends Key {
    public static final int NO_PORT = -1;

    private static final long HAS_PORTS = 1L << 40;
    private static final long IPV4 = 1L << 41;
    private static final long IPV6 = 1L << 42;

    public FlowKey set(int protocol, Prefix source, int sourcePort, Prefix destination, int destinationPort) {
        setIp(source.ipv6(), source.high(), source.low(), destination.high(), destination.low());
        setProtocol(protocol);
        if (Protocols.hasPorts(protocol) && (sourcePort != NO_PORT || destinationPort != NO_PORT)) {
            // A port that isn't given repeats the other, so that it matches no rule of its own.
            int known = Math.max(sourcePort, destinationPort);
            setPorts((sourcePort == NO_PORT ? known : sourcePort) << 16
                    | (destinationPort == NO_PORT ? known : destinationPort));
        }
        return this;
    }

    void setLink(long source, long destination) {
        set(source, 0, destination, 0, 0);
    }

    void setIp(boolean ipv6, long sourceHigh, long sourceLow, long destinationHigh, long destinationLow) {
        set(sourceHigh, sourceLow, destinationHigh, destinationLow, ipv6 ? IPV6 : IPV4);
    }

    void setProtocol(int protocol) {
        fifth |= (long) protocol << 32;
    }

    /** Both ports as they stand in a TCP or UDP header. */
    void setPorts(int ports) {
        fifth |= HAS_PORTS | Integer.toUnsignedLong(ports);
    }

    /** The family, protocol and ports, which a datagram's first fragment hands on to the others. */
    long transport() {
        return fifth;
    }

    void setTransport(long transport) {
        fifth = transport;
    }

    public boolean isIp() {
        return (fifth & (IPV4 | IPV6)) != 0;
    }

    public boolean isIpv6() {
        return (fifth & IPV6) != 0;
    }

    public int protocol() {
        return (int) (fifth >>> 32) & 0xff;
    }

    public boolean hasPorts() {
        return (fifth & HAS_PORTS) != 0;
    }

    public int port(boolean source) {
        return hasPorts() ? (int) (fifth >>> (source ? 16 : 0)) & 0xffff : NO_PORT;
    }

    public long addressHigh(boolean source) {
        return source ? first : third;
    }

    public long addressLow(boolean source) {
        return source ? second : fourth;
    }

    public boolean isWithin(Prefix block, boolean source) {
        return isIp() && block.contains(isIpv6(), addressHigh(source), addressLow(source));
    }

    /** One end's IP address. It allocates, so it is for reports. */
    public Prefix address(boolean source) {
        return new Prefix(isIpv6(), addressHigh(source), addressLow(source), isIpv6() ? 128 : 32);
    }
}
