package shaper.core.match;

import java.util.List;
import org.jspecify.annotations.Nullable;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Match;
import shaper.core.rule.PortRange;
import shaper.core.rule.Prefix;
import shaper.core.rule.Rule;
import shaper.core.rule.RuleLimits;

/**
 * One interface's rules, by address block and then by block of ports. Immutable: a change shares all that it doesn't
 * touch, so it costs what it changes and the engine can take the result over with one store.
 *
 * @param <T> what the caller keeps with each rule
 */
public final class RuleIndex<T> {
    /** A rule whose two lists multiply to more than this is indexed by address, and its ports are scanned. */
    private static final int MAX_INDEXED_PAIRS = 256;

    private static final Prefix EVERY_PORT = portBlock(0, 0);

    /** One rule at one block of ports, and the next there. The range is null unless the rule is indexed by it. */
    record Entry<T>(
            Rule rule,
            T attachment,
            @Nullable PortRange range,
            @Nullable Entry<T> next) {}

    private final @Nullable PrefixTrie<Entry<T>> anyAddress;
    private final @Nullable PrefixTrie<PrefixTrie<Entry<T>>> ipv4;
    private final @Nullable PrefixTrie<PrefixTrie<Entry<T>>> ipv6;

    private RuleIndex(
            @Nullable PrefixTrie<Entry<T>> anyAddress,
            @Nullable PrefixTrie<PrefixTrie<Entry<T>>> ipv4,
            @Nullable PrefixTrie<PrefixTrie<Entry<T>>> ipv6) {
        this.anyAddress = anyAddress;
        this.ipv4 = ipv4;
        this.ipv6 = ipv6;
    }

    public static <T> RuleIndex<T> empty() {
        return new RuleIndex<>(null, null, null);
    }

    /** Adds a rule whose name isn't here yet. */
    public RuleIndex<T> with(Rule rule, T attachment) {
        RuleIndex<T> index = edit(rule.match(), (entries, range) -> new Entry<>(rule, attachment, range, entries));
        int overlap = PrefixTrie.heaviestPath(index.anyAddress)
                + Math.max(PrefixTrie.heaviestPath(index.ipv4), PrefixTrie.heaviestPath(index.ipv6));
        if (overlap > RuleLimits.MAX_OVERLAP) {
            throw new InvalidRuleException("rule " + rule.name() + " would stack more than " + RuleLimits.MAX_OVERLAP
                    + " rules on the same traffic of " + rule.dev() + "; narrow or merge some of them");
        }
        return index;
    }

    /** Removes a rule, given as it was added. */
    public RuleIndex<T> without(Rule rule) {
        return edit(rule.match(), (entries, _) -> allBut(rule.name(), entries));
    }

    public boolean isEmpty() {
        return anyAddress == null && ipv4 == null && ipv6 == null;
    }

    @Nullable
    PrefixTrie<Entry<T>> anyAddress() {
        return anyAddress;
    }

    @Nullable
    PrefixTrie<PrefixTrie<Entry<T>>> addresses(boolean isIpv6) {
        return isIpv6 ? ipv6 : ipv4;
    }

    /** A port as a trie's key. */
    static long portKey(int port) {
        return (long) port << 48;
    }

    private interface Edit<T> {
        @Nullable
        Entry<T> apply(@Nullable Entry<T> entries, @Nullable PortRange range);
    }

    private RuleIndex<T> edit(Match match, Edit<T> edit) {
        List<Prefix> addresses = match.addresses();
        if (addresses.isEmpty()) {
            return new RuleIndex<>(editPorts(anyAddress, match.ports(), edit), ipv4, ipv6);
        }
        boolean byPort = Math.min(addresses.size(), match.ports().size()) == 1
                || addresses.size() * match.ports().size() <= MAX_INDEXED_PAIRS;
        RuleIndex<T> index = this;
        for (Prefix address : addresses) {
            PrefixTrie<PrefixTrie<Entry<T>>> family = index.addresses(address.ipv6());
            PrefixTrie<Entry<T>> ports =
                    editPorts(PrefixTrie.get(family, address), byPort ? match.ports() : List.of(), edit);
            family = PrefixTrie.put(family, address, ports, PrefixTrie.heaviestPath(ports));
            index = address.ipv6()
                    ? new RuleIndex<>(anyAddress, index.ipv4, family)
                    : new RuleIndex<>(anyAddress, family, index.ipv6);
        }
        return index;
    }

    private static <T> @Nullable PrefixTrie<Entry<T>> editPorts(
            @Nullable PrefixTrie<Entry<T>> ports, List<PortRange> ranges, Edit<T> edit) {
        if (ranges.isEmpty()) {
            return editBlock(ports, EVERY_PORT, null, edit);
        }
        PrefixTrie<Entry<T>> edited = ports;
        for (PortRange range : ranges) {
            // A range is at most 30 aligned blocks: take the largest that starts here and fits.
            for (int port = range.first(); port <= range.last(); ) {
                int size =
                        Math.min(Integer.lowestOneBit(port | 1 << 16), Integer.highestOneBit(range.last() - port + 1));
                edited = editBlock(edited, portBlock(port, 16 - Integer.numberOfTrailingZeros(size)), range, edit);
                port += size;
            }
        }
        return edited;
    }

    private static <T> @Nullable PrefixTrie<Entry<T>> editBlock(
            @Nullable PrefixTrie<Entry<T>> ports, Prefix block, @Nullable PortRange range, Edit<T> edit) {
        Entry<T> entries = edit.apply(PrefixTrie.get(ports, block), range);
        int count = 0;
        for (Entry<T> entry = entries; entry != null; entry = entry.next()) {
            count++;
        }
        return PrefixTrie.put(ports, block, entries, count);
    }

    private static <T> @Nullable Entry<T> allBut(String name, @Nullable Entry<T> entry) {
        if (entry == null) {
            return null;
        }
        Entry<T> rest = allBut(name, entry.next());
        return entry.rule().name().equals(name)
                ? rest
                : new Entry<>(entry.rule(), entry.attachment(), entry.range(), rest);
    }

    private static Prefix portBlock(int port, int length) {
        return new Prefix(false, portKey(port), 0, length);
    }
}
