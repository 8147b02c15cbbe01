package shaper.bench.report;

import java.util.List;

/**
 * Something measured, which gets one table: a row for each kind of work, and a column for each contender.
 *
 * @param title ends in the unit
 * @param baselines the contenders that shaper's figure is divided by, each in a further column
 */
public record Metric(String title, List<String> baselines) {
    public static Metric of(String title, String... baselines) {
        return new Metric(title, List.of(baselines));
    }
}
