package shaper.linux.bpf;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import shaper.core.rule.Match;
import shaper.core.rule.PortRange;
import shaper.core.rule.Prefix;
import shaper.linux.ffi.Errno;

/** Half of a coarse filter: counted prefixes in the kernel's trie, and counted ports and protocols in a bitmap. */
final class FilterTable {
    private static final int KEY_HEADER_BITS = (Layout.KEY_ADDRESS - Layout.KEY_TABLE) * Byte.SIZE;
    private static final SecureRandom SEEDS = new SecureRandom();

    private final MemorySegment table;
    private final MemorySegment key = Arena.ofAuto().allocate(Layout.KEY_BYTES, Long.BYTES);
    private final int prefixesFd;
    private final Map<Prefix, Integer> prefixCounts = new HashMap<>();
    /** For each bit, how many ranges start there less how many have just ended. A wide range costs two entries. */
    private final Map<Integer, Integer> serviceEdges = new TreeMap<>();

    private boolean servicesChanged;

    FilterTable(MemorySegment table, int prefixesFd, int id) {
        this.table = table;
        this.prefixesFd = prefixesFd;
        key.set(JAVA_SHORT, Layout.KEY_TABLE, (short) id);
    }

    /** All or nothing. */
    void add(Match match) throws IOException {
        List<Prefix> prefixes = match.addresses();
        for (int i = 0; i < prefixes.size(); i++) {
            Prefix prefix = prefixes.get(i);
            // The value is never read, so any byte will do.
            int result = prefixCounts.merge(prefix, 1, Integer::sum) == 1
                    ? Libbpf.update(prefixesFd, keyOf(prefix), key)
                    : 0;
            if (result < 0) {
                removePrefixes(prefixes.subList(0, i + 1));
                Errno.check(result, "add an address to the kernel's filter");
            }
        }
        countServices(match, 1);
    }

    void remove(Match match) {
        removePrefixes(match.addresses());
        countServices(match, -1);
    }

    /** Brings the kernel's view up to date. A bit that is set before and after is never clear in between. */
    void publish() {
        table.set(JAVA_LONG, Layout.TABLE_PREFIX_SEED, prefixCounts.isEmpty() ? 0 : SEEDS.nextLong() | 1);
        if (!servicesChanged) {
            return;
        }
        servicesChanged = false;
        BitSet services = new BitSet();
        int ranges = 0;
        int from = 0;
        for (Map.Entry<Integer, Integer> edge : serviceEdges.entrySet()) {
            services.set(from, edge.getKey(), ranges > 0);
            from = edge.getKey();
            ranges += edge.getValue();
        }
        byte[] bitmap = Arrays.copyOf(services.toByteArray(), Layout.SERVICE_BYTES);
        table.asSlice(Layout.TABLE_SERVICES).copyFrom(MemorySegment.ofArray(bitmap));
        table.set(JAVA_LONG, Layout.TABLE_HAS_PORTS, services.previousSetBit(PortRange.MAX_PORT) < 0 ? 0 : 1);
        table.set(JAVA_LONG, Layout.TABLE_HAS_PROTOCOLS, services.length() > Layout.FIRST_PROTOCOL_BIT ? 1 : 0);
    }

    private void removePrefixes(List<Prefix> prefixes) {
        for (Prefix prefix : prefixes) {
            if (prefixCounts.merge(prefix, -1, FilterTable::sumUnlessZero) == null) {
                // An entry that stays behind only diverts more than is needed.
                Libbpf.delete(prefixesFd, keyOf(prefix));
            }
        }
    }

    /** A match's ports are narrower than its protocols, so those count only when it has no ports. */
    private void countServices(Match match, int change) {
        for (PortRange range : match.ports()) {
            countBits(range.first(), range.last(), change);
        }
        if (match.ports().isEmpty()) {
            for (int protocol : match.protocols()) {
                countBits(Layout.FIRST_PROTOCOL_BIT + protocol, Layout.FIRST_PROTOCOL_BIT + protocol, change);
            }
        }
    }

    private void countBits(int first, int last, int change) {
        serviceEdges.merge(first, change, FilterTable::sumUnlessZero);
        serviceEdges.merge(last + 1, -change, FilterTable::sumUnlessZero);
        servicesChanged = true;
    }

    private MemorySegment keyOf(Prefix prefix) {
        key.set(JAVA_INT, Layout.KEY_BITS, KEY_HEADER_BITS + prefix.length());
        key.set(JAVA_SHORT, Layout.KEY_IS_IPV6, (short) (prefix.ipv6() ? 1 : 0));
        key.set(JAVA_LONG, Layout.KEY_ADDRESS, Long.reverseBytes(prefix.high()));
        key.set(JAVA_LONG, Layout.KEY_ADDRESS + Long.BYTES, Long.reverseBytes(prefix.low()));
        return key;
    }

    private static @Nullable Integer sumUnlessZero(Integer a, Integer b) {
        return a + b == 0 ? null : a + b;
    }
}
