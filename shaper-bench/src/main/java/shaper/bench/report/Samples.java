package shaper.bench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** All that one section measured, in the order in which it was first measured. It is kept as JSON. */
public record Samples(String machine, String date, List<Series> series) {
    /** The contender that the others are compared with. */
    public static final String SHAPER = "shaper";

    public Samples(String machine, String date) {
        this(machine, date, new ArrayList<>());
    }

    /** Adds one round's figure. */
    public void add(Metric metric, String work, String contender, double value) {
        if (!Double.isFinite(value)) {
            throw new IllegalStateException("%s, %s, %s came to %s".formatted(metric.title(), work, contender, value));
        }
        find(metric, work, contender)
                .ifPresentOrElse(
                        found -> found.rounds().add(value),
                        () -> series.add(new Series(metric, work, contender, new ArrayList<>(List.of(value)))));
    }

    public double median(Metric metric, String work, String contender) {
        return find(metric, work, contender)
                .orElseThrow(() -> new IllegalStateException(
                        "%s has no figure for %s, %s; measure it again".formatted(contender, metric.title(), work)))
                .median();
    }

    /** The median of shaper. */
    public double ours(Metric metric, String work) {
        return median(metric, work, SHAPER);
    }

    /** The median of shaper divided by a peer's. */
    public double ratio(Metric metric, String work, String peer) {
        return ours(metric, work) / median(metric, work, peer);
    }

    public List<String> works(Metric metric) {
        return distinct(metric, Series::work);
    }

    public List<String> contenders(Metric metric) {
        return distinct(metric, Series::contender);
    }

    List<Metric> metrics() {
        return series.stream().map(Series::metric).distinct().toList();
    }

    Optional<Series> find(Metric metric, String work, String contender) {
        return series.stream()
                .filter(one -> one.metric().equals(metric)
                        && one.work().equals(work)
                        && one.contender().equals(contender))
                .findFirst();
    }

    private List<String> distinct(Metric metric, Function<Series, String> part) {
        return series.stream()
                .filter(one -> one.metric().equals(metric))
                .map(part)
                .distinct()
                .toList();
    }
}
