package shaper.core.packet;

import shaper.core.rule.Prefix;
import shaper.core.rule.Protocols;

/**
 * What names a flow: protocol, both addresses and both ports, in five words. Addresses are left-aligned, as in
 * {@link Prefix}. A frame that isn't IP is named by its Ethernet addresses. Mutable, so that the engine can reuse it.
 */
public final class FlowKey {
    public static final int WORDS = 5;
    public static final int NO_PORT = -1;

    private static final int SOURCE = 0;
    private static final int DESTINATION = 2;

    // The last word, from the top: 3 flags, protocol (8 bits), source port (16), destination port (16).
    private static final int REST = 4;
    private static final long HAS_PORTS = 1L << 40;
    private static final long IPV4 = 1L << 41;
    private static final long IPV6 = 1L << 42;

    private final long[] words = new long[WORDS];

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
        setWords(source, 0, destination, 0, 0);
    }

    void setIp(boolean ipv6, long sourceHigh, long sourceLow, long destinationHigh, long destinationLow) {
        setWords(sourceHigh, sourceLow, destinationHigh, destinationLow, ipv6 ? IPV6 : IPV4);
    }

    void setProtocol(int protocol) {
        words[REST] |= (long) protocol << 32;
    }

    /** Both ports as they stand in a TCP or UDP header. */
    void setPorts(int ports) {
        words[REST] |= HAS_PORTS | Integer.toUnsignedLong(ports);
    }

    /** The family, protocol and ports, which a datagram's first fragment hands on to the others. */
    long transport() {
        return words[REST];
    }

    void setTransport(long transport) {
        words[REST] = transport;
    }

    private void setWords(long sourceHigh, long sourceLow, long destinationHigh, long destinationLow, long rest) {
        words[SOURCE] = sourceHigh;
        words[SOURCE + 1] = sourceLow;
        words[DESTINATION] = destinationHigh;
        words[DESTINATION + 1] = destinationLow;
        words[REST] = rest;
    }

    /** The key itself, not a copy, for tables to compare and to fill. */
    public long[] words() {
        return words;
    }

    public boolean isIp() {
        return (words[REST] & (IPV4 | IPV6)) != 0;
    }

    public boolean isIpv6() {
        return (words[REST] & IPV6) != 0;
    }

    public int protocol() {
        return (int) (words[REST] >>> 32) & 0xff;
    }

    public boolean hasPorts() {
        return (words[REST] & HAS_PORTS) != 0;
    }

    public int port(boolean source) {
        return hasPorts() ? (int) (words[REST] >>> (source ? 16 : 0)) & 0xffff : NO_PORT;
    }

    public long addressHigh(boolean source) {
        return words[source ? SOURCE : DESTINATION];
    }

    public long addressLow(boolean source) {
        return words[(source ? SOURCE : DESTINATION) + 1];
    }

    public boolean isWithin(Prefix block, boolean source) {
        return isIp() && block.contains(isIpv6(), addressHigh(source), addressLow(source));
    }

    /** One end's IP address. It allocates, so it is for reports. */
    public Prefix address(boolean source) {
        return new Prefix(isIpv6(), addressHigh(source), addressLow(source), isIpv6() ? 128 : 32);
    }
}
