package shaper.bench.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Markdown tables, padded so that they also read well in a terminal. */
public final class Tables {
    private Tables() {}

    /** A table for each metric. A cell has the median and, in brackets, the lowest and highest round. */
    public static String figures(Samples samples) {
        return samples.metrics().stream()
                .map(metric -> figures(samples, metric))
                .collect(joining("\n"));
    }

    public static String targets(List<Target> targets) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Work", "Target", "Measured", "Result"));
        for (Target target : targets) {
            rows.add(List.of(target.what(), target.bound(), target.figure(), target.met() ? "met" : "**missed**"));
        }
        return layOut(rows);
    }

    private static String figures(Samples samples, Metric metric) {
        List<String> contenders = samples.contenders(metric);
        List<String> head = new ArrayList<>(List.of(metric.title()));
        head.addAll(contenders);
        metric.baselines().forEach(peer -> head.add(Samples.SHAPER + " ÷ " + peer));
        List<List<String>> rows = new ArrayList<>(List.of(head));
        for (String work : samples.works(metric)) {
            List<String> row = new ArrayList<>(List.of(work));
            for (String contender : contenders) {
                row.add(samples.find(metric, work, contender).map(Tables::cell).orElse(""));
            }
            for (String peer : metric.baselines()) {
                boolean ran = samples.find(metric, work, peer).isPresent();
                row.add(ran ? Numbers.format(samples.ratio(metric, work, peer)) : "");
            }
            rows.add(row);
        }
        return layOut(rows);
    }

    private static String cell(Series series) {
        String median = Numbers.format(series.median());
        String lowest = Numbers.format(series.lowest());
        String highest = Numbers.format(series.highest());
        return lowest.equals(highest) ? median : "%s (%s to %s)".formatted(median, lowest, highest);
    }

    private static String layOut(List<List<String>> rows) {
        List<Integer> widths = IntStream.range(0, rows.getFirst().size())
                .mapToObj(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toList();
        List<List<String>> ruled = new ArrayList<>(rows);
        ruled.add(1, widths.stream().map("-"::repeat).toList());
        return ruled.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> row.get(column)
                                + " "
                                        .repeat(widths.get(column)
                                                - row.get(column).length()))
                        .collect(joining(" | ", "| ", " |\n")))
                .collect(joining());
    }
}
