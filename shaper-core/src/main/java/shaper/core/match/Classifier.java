package shaper.core.match;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import shaper.core.packet.FlowKey;
import shaper.core.rule.Direction;
import shaper.core.rule.PortRange;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/**
 * Finds the rules that match a flow, and which of them wins each setting. The work depends on how deeply rules are
 * stacked on that flow, not on how many there are. It reuses its hits, so it belongs to one thread.
 */
public final class Classifier<T> {
    private static final Unit[] UNITS = Unit.values();

    private final Direction direction;
    private final boolean sourceIsFar;
    private final List<Hit<T>> hits = new ArrayList<>();
    private int count;

    public Classifier(Direction direction) {
        this.direction = direction;
        this.sourceIsFar = direction == Direction.IN;
    }

    public void classify(RuleIndex<T> index, FlowKey key) {
        count = 0;
        visitPorts(index.anyAddress(), key, Hit.ANY_ADDRESS, true);
        if (key.isIp()) {
            visitAddress(index, key, true);
            visitAddress(index, key, false);
        }
        for (int i = 1; i < count; i++) {
            for (int j = i; j > 0 && hit(j).isMoreSpecificThan(hit(j - 1)); j--) {
                Collections.swap(hits, j, j - 1);
            }
        }
    }

    public int count() {
        return count;
    }

    /** The matching rules, the most specific first. */
    public Hit<T> hit(int index) {
        return hits.get(index);
    }

    /** The rule that frees this flow from all the others, if any does. */
    public @Nullable Hit<T> exemption() {
        for (int i = 0; i < count; i++) {
            if (hit(i).rule().exempt()) {
                return hit(i);
            }
        }
        return null;
    }

    /** The most specific rule that sets this rate in this direction. Of totals, all the others apply too. */
    public @Nullable Hit<T> winner(Scope scope, Unit unit) {
        for (int i = 0; i < count; i++) {
            if (hit(i).rule().rates(scope).get(direction, unit) != 0) {
                return hit(i);
            }
        }
        return null;
    }

    public @Nullable Hit<T> priorityWinner() {
        for (int i = 0; i < count; i++) {
            if (hit(i).rule().priority() != null) {
                return hit(i);
            }
        }
        return null;
    }

    /** Which end a rule's per-host limit is kept for. */
    public boolean hostIsSource(Hit<T> hit) {
        return hit.hostIsFar() == sourceIsFar;
    }

    /** Which end is the flow's host when totals are shared out. */
    public boolean hostIsSource() {
        for (Unit unit : UNITS) {
            Hit<T> perHost = winner(Scope.PER_HOST, unit);
            if (perHost != null) {
                return hostIsSource(perHost);
            }
        }
        for (int i = count - 1; i >= 0; i--) {
            if (hit(i).prefixLength() != Hit.ANY_ADDRESS) {
                return hostIsSource(hit(i));
            }
        }
        return sourceIsFar;
    }

    private void visitAddress(RuleIndex<T> index, FlowKey key, boolean source) {
        long high = key.addressHigh(source);
        long low = key.addressLow(source);
        for (var block = PrefixTrie.widest(index.addresses(key.isIpv6()), high, low);
                block != null;
                block = block.narrower(high, low)) {
            visitPorts(block.value(), key, block.length(), source == sourceIsFar);
        }
    }

    private void visitPorts(@Nullable PrefixTrie<RuleIndex.Entry<T>> ports, FlowKey key, int length, boolean farEnd) {
        // A flow without ports walks towards port 65535, and every entry that needs a port turns it down.
        for (int end = 0; end < 2 && ports != null; end++) {
            long port = RuleIndex.portKey(key.port(end == 0));
            for (var block = PrefixTrie.widest(ports, port, 0); block != null; block = block.narrower(port, 0)) {
                for (var entry = block.value(); entry != null; entry = entry.next()) {
                    int width = portWidth(entry, key);
                    if (width != 0 && fitsProtocol(entry.rule().match().protocols(), key)) {
                        hitOf(entry).add(length, width, farEnd);
                    }
                }
            }
        }
    }

    /** The width of the narrowest range that fits the flow, or zero if the entry needs a port that it doesn't have. */
    private static int portWidth(RuleIndex.Entry<?> entry, FlowKey key) {
        PortRange indexed = entry.range();
        if (indexed != null) {
            return key.hasPorts() ? indexed.width() : 0;
        }
        List<PortRange> ranges = entry.rule().match().ports();
        int width = Hit.ANY_PORT;
        for (int i = 0; i < ranges.size(); i++) {
            PortRange range = ranges.get(i);
            if (range.contains(key.port(true)) || range.contains(key.port(false))) {
                width = Math.min(width, range.width());
            }
        }
        return width == Hit.ANY_PORT && !ranges.isEmpty() ? 0 : width;
    }

    private static boolean fitsProtocol(List<Integer> protocols, FlowKey key) {
        for (int i = 0; i < protocols.size() && key.isIp(); i++) {
            if (protocols.get(i) == key.protocol()) {
                return true;
            }
        }
        return protocols.isEmpty();
    }

    private Hit<T> hitOf(RuleIndex.Entry<T> entry) {
        for (int i = 0; i < count; i++) {
            if (hit(i).rule().name().equals(entry.rule().name())) {
                return hit(i);
            }
        }
        if (count == hits.size()) {
            hits.add(new Hit<>());
        }
        Hit<T> hit = hit(count++);
        hit.reset(entry);
        return hit;
    }
}
