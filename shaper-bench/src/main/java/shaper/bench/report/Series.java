package shaper.bench.report;

import java.util.Collections;
import java.util.List;

/** What one contender measured on one kind of work, in each round. */
public record Series(Metric metric, String work, String contender, List<Double> rounds) {
    public double median() {
        List<Double> sorted = rounds.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    double lowest() {
        return Collections.min(rounds);
    }

    double highest() {
        return Collections.max(rounds);
    }
}
