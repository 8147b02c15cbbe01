package shaper.linux.bpf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import shaper.core.rule.Match;
import shaper.core.rule.PortRange;

/** The part of the filter that is plain memory. Prefixes need the kernel, and the namespace tests cover them. */
class CoarseFilterTest {
    private static final int NO_TRIE = -1;

    @Property(tries = 30)
    void holdsExactlyWhatIsLeftAfterOverlappingAddsAndRemoves(@ForAll long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        MemorySegment memory = Arena.ofAuto().allocate(Layout.FILTER_BYTES, Long.BYTES);
        CoarseFilter filter = new CoarseFilter(memory, NO_TRIE, FilterId.LIVE);
        List<Match> held = new ArrayList<>();
        for (int step = 0; step < 40; step++) {
            if (held.isEmpty() || random.nextBoolean()) {
                held.add(randomMatch(random));
                filter.add(List.of(held.getLast()));
            } else {
                filter.remove(List.of(held.remove(random.nextInt(held.size()))));
            }

            MemorySegment table = memory.asSlice(Layout.FILTER_EITHER, Layout.TABLE_BYTES);
            assertThat(BitSet.valueOf(table.asSlice(Layout.TABLE_SERVICES).toArray(JAVA_BYTE)))
                    .isEqualTo(services(held));
            assertThat(table.get(JAVA_LONG, Layout.TABLE_HAS_PORTS) != 0)
                    .isEqualTo(held.stream().anyMatch(match -> !match.ports().isEmpty()));
            assertThat(table.get(JAVA_LONG, Layout.TABLE_HAS_PROTOCOLS) != 0)
                    .isEqualTo(
                            held.stream().anyMatch(match -> !match.protocols().isEmpty()));
            assertThat(memory.get(JAVA_LONG, Layout.FILTER_MATCHES_ALL) != 0).isEqualTo(held.contains(Match.ALL));
        }
    }

    /** From few values, so that they repeat and touch, and at the seam between ports and protocols. */
    private static Match randomMatch(SplittableRandom random) {
        int[] ports = {0, 1, 80, 81, 65_534, 65_535};
        int first = random.nextInt(ports.length);
        PortRange range = new PortRange(ports[first], ports[random.nextInt(first, ports.length)]);
        return switch (random.nextInt(5)) {
            case 0 -> Match.ALL;
            case 1 -> new Match(List.of(), List.of(), List.of(random.nextBoolean() ? 0 : 255));
            default -> new Match(List.of(), List.of(range), List.of());
        };
    }

    private static BitSet services(List<Match> matches) {
        BitSet bits = new BitSet();
        for (Match match : matches) {
            match.ports().forEach(range -> bits.set(range.first(), range.last() + 1));
            match.protocols().forEach(protocol -> bits.set(Layout.FIRST_PROTOCOL_BIT + protocol));
        }
        return bits;
    }
}
