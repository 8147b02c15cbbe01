package shaper.cli.book;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import shaper.core.rule.Direction;
import shaper.core.rule.Prefix;
import shaper.core.rule.Rule;
import shaper.core.rule.Unit;

/**
 * The rules that have a {@code min}, ordered by address, so that those beneath a total are found without looking at the
 * rest. For a total on all of an interface's traffic there is a running sum.
 */
final class Guarantees {
    private static final Prefix NO_ADDRESS = new Prefix(false, 0, 0, 0);

    /** A rule's place: by its first address, which any total above it must contain. */
    private record Key(Prefix address, String name) {}

    private static final Comparator<Key> ORDER = Comparator.comparing(
                    Key::address,
                    Comparator.comparing(Prefix::ipv6)
                            .thenComparing(Prefix::high, Long::compareUnsigned)
                            .thenComparing(Prefix::low, Long::compareUnsigned)
                            .thenComparingInt(Prefix::length))
            .thenComparing(Key::name);

    private static final class OfInterface {
        final NavigableMap<Key, Rule> rules = new TreeMap<>(ORDER);
        final long[] sums = new long[Direction.values().length];
    }

    private final Map<String, OfInterface> interfaces = new HashMap<>();

    void add(Rule rule) {
        if (!rule.min().isEmpty()) {
            count(rule, 1).rules.put(key(rule), rule);
        }
    }

    void remove(Rule rule) {
        if (!rule.min().isEmpty()) {
            OfInterface left = count(rule, -1);
            left.rules.remove(key(rule));
            if (left.rules.isEmpty()) {
                interfaces.remove(rule.dev());
            }
        }
    }

    /** The bytes a second that other rules guarantee to parts of this rule's traffic. */
    long beneath(Rule total, Direction direction) {
        OfInterface all = interfaces.get(total.dev());
        if (all == null) {
            return 0;
        }
        if (total.match().isAll()) {
            return all.sums[direction.ordinal()] - min(total, direction);
        }
        List<Prefix> blocks = total.match().addresses();
        Stream<Rule> candidates = blocks.isEmpty()
                ? all.rules.values().stream()
                : blocks.stream().flatMap(block -> within(all.rules, block)).distinct();
        return candidates
                .filter(rule ->
                        !rule.name().equals(total.name()) && total.match().covers(rule.match()))
                .mapToLong(rule -> min(rule, direction))
                .sum();
    }

    private static Stream<Rule> within(NavigableMap<Key, Rule> rules, Prefix block) {
        Prefix last = new Prefix(
                block.ipv6(),
                block.high() | ~Prefix.mask(block.length()),
                block.low() | ~Prefix.mask(block.length() - Long.SIZE),
                block.ipv6() ? 128 : 32);
        // No name sorts before the empty one, or after a tilde.
        return rules.subMap(new Key(block, ""), new Key(last, "~")).values().stream();
    }

    private OfInterface count(Rule rule, int sign) {
        OfInterface all = interfaces.computeIfAbsent(rule.dev(), _ -> new OfInterface());
        for (Direction direction : Direction.values()) {
            all.sums[direction.ordinal()] += sign * min(rule, direction);
        }
        return all;
    }

    private static Key key(Rule rule) {
        List<Prefix> addresses = rule.match().addresses();
        return new Key(addresses.isEmpty() ? NO_ADDRESS : addresses.getFirst(), rule.name());
    }

    private static long min(Rule rule, Direction direction) {
        return rule.min().get(direction, Unit.BYTES);
    }
}
