package shaper.bench.section;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import shaper.bench.micro.Jmh;
import shaper.bench.micro.Library;
import shaper.bench.micro.LimiterBenchmark;
import shaper.bench.report.Metric;
import shaper.bench.report.Numbers;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;

/** The keyed limiter beside Bucket4j. Each target is judged against whichever of its two buckets does better. */
final class LimiterSection implements Section {
    private static final List<String> PEERS =
            List.of(Library.BUCKET4J_LOCK_FREE.label(), Library.BUCKET4J_SYNCHRONIZED.label());
    private static final Metric CALLS = new Metric("Million calls a second", PEERS);
    private static final Metric MEMORY = new Metric("Bytes for a key, without the key", PEERS);

    private static final int MANY_KEYS = 1_000_000;

    @Override
    public void measureRound(Effort effort, Samples samples) {
        for (int keys : effort.pick(List.of(1000, MANY_KEYS), List.of(1000))) {
            for (Library library : Library.values()) {
                for (int threads : effort.pick(List.of(1, 2), List.of(1))) {
                    Map<String, Object> parameters = Map.of("library", library, "keys", keys);
                    Jmh result =
                            Jmh.run(LimiterBenchmark.class, parameters, threads, effort.pick(3, 2), "-Xms2g", "-Xmx2g");
                    String work = Numbers.count(keys, "key") + ", " + Numbers.count(threads, "thread");
                    samples.add(CALLS, work, library.label(), result.score());
                }
                samples.add(MEMORY, Numbers.count(keys, "key"), library.label(), bytesPerKey(library, keys));
            }
        }
    }

    /** Small limiters are measured many at a time, to stand out from the heap's noise. */
    private static double bytesPerKey(Library library, int keys) {
        String[] names = Library.keys(keys);
        long before = liveHeapBytes();
        List<Predicate<String>> limiters = Stream.generate(() -> library.limiterFor(names))
                .limit(MANY_KEYS / keys)
                .toList();
        try {
            return (double) (liveHeapBytes() - before) / MANY_KEYS;
        } finally {
            Reference.reachabilityFence(limiters);
            Reference.reachabilityFence(names);
        }
    }

    private static long liveHeapBytes() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    @Override
    public List<Target> targets(Samples samples) {
        List<Target> targets = new ArrayList<>();
        for (String work : samples.works(CALLS)) {
            targets.add(Target.atLeast(
                    "The limiter's calls, " + work, ratios(samples, CALLS, work).getMin(), 2, " × Bucket4j"));
        }
        for (String work : samples.works(MEMORY)) {
            targets.add(Target.atMost(
                    "The limiter's memory, " + work,
                    ratios(samples, MEMORY, work).getMax(),
                    1 / 3.0,
                    " × Bucket4j"));
        }
        return targets;
    }

    private static DoubleSummaryStatistics ratios(Samples samples, Metric metric, String work) {
        return PEERS.stream()
                .mapToDouble(peer -> samples.ratio(metric, work, peer))
                .summaryStatistics();
    }
}
