package shaper.core.rule;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Matches and flows drawn from a world small enough that they often meet, and the plain reading of a match. */
public record RandomMatches(Random random) {
    private static final int[] PORTS = {0, 1, 53, 80, 255, 256, 1023, 1024, 5201, 32_767, 32_768, 65_534, 65_535};
    private static final int[] PROTOCOLS = {Protocols.TCP, Protocols.UDP, Protocols.ICMP, Protocols.ICMPV6, 0};
    private static final int[] BITS = {0, 7, 23, 31, 32, 63, 64, 127};

    /** Ports count only for TCP and UDP. */
    public record Flow(int protocol, Prefix source, int sourcePort, Prefix destination, int destinationPort) {
        public boolean fits(Match match) {
            return (match.addresses().isEmpty()
                            || blocksAround(source, match).count()
                                            + blocksAround(destination, match).count()
                                    > 0)
                    && (match.ports().isEmpty() || ranges(match).findAny().isPresent())
                    && (match.protocols().isEmpty() || match.protocols().contains(protocol));
        }

        public Stream<PortRange> ranges(Match match) {
            return match.ports().stream()
                    .filter(_ -> protocol == Protocols.TCP || protocol == Protocols.UDP)
                    .filter(range -> (range.first() <= sourcePort && sourcePort <= range.last())
                            || (range.first() <= destinationPort && destinationPort <= range.last()));
        }
    }

    public static Stream<Prefix> blocksAround(Prefix address, Match match) {
        return match.addresses().stream()
                .filter(block -> block.ipv6() == address.ipv6()
                        && leadingBits(block, block.length()).equals(leadingBits(address, block.length())));
    }

    public Flow flow() {
        boolean ipv6 = random.nextBoolean();
        return new Flow(pick(PROTOCOLS), Prefix.of(address(ipv6)), port(), Prefix.of(address(ipv6)), port());
    }

    /** Now and then with more pairs of address and port than the index spells out. */
    public Match match() {
        boolean large = random.nextInt(12) == 0;
        List<PortRange> ports = list(large ? 30 : random.nextInt(3), () -> range(large));
        List<Prefix> addresses = list(large ? 16 : random.nextInt(3), () -> block(large));
        return new Match(
                addresses, ports, list(random.nextInt(3), () -> PROTOCOLS[random.nextInt(ports.isEmpty() ? 5 : 2)]));
    }

    private Prefix block(boolean narrow) {
        byte[] address = address(random.nextBoolean());
        int length = narrow ? address.length * 8 : pick(BITS) + random.nextInt(2);
        return Prefix.of(address, Math.min(length, address.length * 8));
    }

    private PortRange range(boolean narrow) {
        int one = narrow && random.nextBoolean() ? random.nextInt(1 << 16) : port();
        int other = narrow || random.nextBoolean() ? one : port();
        return new PortRange(Math.min(one, other), Math.max(one, other));
    }

    private int port() {
        return Math.clamp(pick(PORTS) + random.nextLong(-1, 2), 0, PortRange.MAX_PORT);
    }

    private byte[] address(boolean ipv6) {
        byte[] address = new byte[ipv6 ? 16 : 4];
        for (int bit : BITS) {
            if (bit < address.length * 8 && random.nextInt(4) == 0) {
                address[bit / 8] |= (byte) (0x80 >> (bit % 8));
            }
        }
        return address;
    }

    private int pick(int[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static <T> List<T> list(int size, Supplier<T> entries) {
        return Stream.generate(entries).limit(size).toList();
    }

    private static BigInteger leadingBits(Prefix prefix, int count) {
        byte[] address = prefix.address();
        return new BigInteger(1, address).shiftRight(address.length * 8 - count);
    }
}
