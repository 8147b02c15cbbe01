package shaper.core.rule;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Which traffic a rule applies to. Every list that isn't empty must have an entry that fits the packet, at either of its
 * ends. Protocols are IP protocol numbers, so "icmp" is two entries.
 */
public record Match(List<Prefix> addresses, List<PortRange> ports, List<Integer> protocols) {
    public static final Match ALL = new Match(List.of(), List.of(), List.of());

    public Match {
        addresses = bounded("addr", addresses);
        ports = bounded("port", ports);
        protocols = bounded("proto", protocols);
        for (int protocol : protocols) {
            if (protocol < 0 || protocol > 255) {
                throw new InvalidRuleException("a protocol number must be from 0 to 255, not " + protocol);
            }
        }
        if (!ports.isEmpty() && !protocols.isEmpty() && protocols.stream().noneMatch(Protocols::hasPorts)) {
            throw new InvalidRuleException(
                    "only tcp and udp have ports, so this would match nothing; drop port or proto");
        }
    }

    public boolean isAll() {
        return addresses.isEmpty() && ports.isEmpty() && protocols.isEmpty();
    }

    /** Whether this matches all that {@code other} does, judged entry by entry. */
    public boolean covers(Match other) {
        List<Integer> otherProtocols = other.protocols.isEmpty() && !other.ports.isEmpty()
                ? List.of(Protocols.TCP, Protocols.UDP)
                : other.protocols;
        return (isEveryAddress() || covers(addresses, other.addresses, Prefix::contains))
                && covers(ports, other.ports, PortRange::contains)
                && covers(protocols, otherProtocols, Integer::equals);
    }

    private boolean isEveryAddress() {
        return addresses.contains(new Prefix(false, 0, 0, 0)) && addresses.contains(new Prefix(true, 0, 0, 0));
    }

    private static <T> boolean covers(List<T> outer, List<T> inner, BiPredicate<T, T> contains) {
        return outer.isEmpty()
                || (!inner.isEmpty()
                        && inner.stream()
                                .allMatch(part -> outer.stream().anyMatch(whole -> contains.test(whole, part))));
    }

    private static <T> List<T> bounded(String option, List<T> entries) {
        if (entries.size() > RuleLimits.MAX_LIST_LENGTH) {
            throw new InvalidRuleException(option + " has " + entries.size() + " entries and the limit is "
                    + RuleLimits.MAX_LIST_LENGTH + "; use wider blocks or several rules");
        }
        return List.copyOf(entries.size() < 2 ? entries : new LinkedHashSet<>(entries));
    }
}
