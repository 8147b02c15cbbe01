package shaper.cli.top;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import shaper.cli.value.Rate;
import shaper.cli.value.SizeText;
import shaper.cli.value.Text;
import shaper.cli.value.TimeText;
import shaper.core.rule.Direction;
import tools.jackson.databind.JsonNode;

/** Lays out one screen: a title, notes, rules with their graphs, flows in the room that is left, and the keys. */
final class Screen {
    private static final String BARS = "\u2581\u2582\u2583\u2584\u2585\u2586\u2587\u2588";
    private static final int NOTES_SHOWN = 2;
    private static final int MAX_NAME_WIDTH = 20;

    /** A blank line and the flows' heading. */
    private static final int FLOW_HEADING_ROWS = 2;

    private final Feed feed;
    private final Choices choices;
    private final int rows;
    private final int columns;
    private final List<AttributedString> lines = new ArrayList<>();

    Screen(Feed feed, Choices choices, int rows, int columns) {
        this.feed = feed;
        this.choices = choices;
        this.rows = Math.max(1, rows);
        // The last column stays empty, since terminals differ on when writing there wraps.
        this.columns = Math.max(1, columns - 1);
    }

    List<AttributedString> lines() {
        title();
        int room = rows - lines.size() - 2;
        int flowRows = Math.min(feed.flows().size() + FLOW_HEADING_ROWS, room / 2);
        rules(Math.max(1, (room - flowRows) / 2));
        flows();
        while (lines.size() < rows) {
            add("", AttributedStyle.DEFAULT);
        }
        lines.subList(rows - 1, lines.size()).clear();
        add(
                choices.isTyping()
                        ? "filter by rule name: " + choices.filter() + "_"
                        : "s sort: " + Text.word(choices.order()) + "   / filter"
                                + (choices.filter().isEmpty() ? "" : ": " + choices.filter() + "   Esc clear")
                                + "   q quit",
                AttributedStyle.BOLD);
        return lines;
    }

    private void title() {
        JsonNode status = feed.status();
        List<String> parts = new ArrayList<>();
        parts.add(Text.count(status.path("rule_count").asLong(), "rule"));
        for (JsonNode dev : status.path("interfaces")) {
            parts.add(dev.path("name").asString() + " " + dev.path("state").asString());
        }
        add("shaper: " + String.join(", ", parts), AttributedStyle.BOLD);
        AttributedStyle alert = AttributedStyle.DEFAULT.foreground(AttributedStyle.YELLOW);
        if (!feed.trouble().isEmpty()) {
            add("these figures are old: " + feed.trouble(), alert);
        }
        status.path("notes").valueStream().limit(NOTES_SHOWN).forEach(note -> add("note: " + note.asString(), alert));
    }

    private void rules(int most) {
        List<JsonNode> rules =
                feed.status().path("rules").valueStream().limit(most).toList();
        int nameWidth =
                width(rules.stream().map(rule -> rule.path("name").asString()).toList());
        String row = column(nameWidth) + " %-3s %16s %11s %5s %8s %5s ";
        heading(format(row, "RULE", "DIR", "LIMIT", "RATE", "FLOWS", "DELAY", "DROPS") + "GRAPH");
        for (JsonNode rule : rules) {
            for (Direction direction : Direction.values()) {
                JsonNode side = rule.path(Text.word(direction));
                String figures = format(
                        row,
                        direction == Direction.IN ? rule.path("name").asString() : "",
                        Text.word(direction),
                        side.path("limit").asString(),
                        rate(side),
                        SizeText.counter(side.path("flows").asLong()),
                        delay(side),
                        drops(side));
                long total = side.path("limits").path("total_bytes_per_second").asLong(0);
                String graph = graph(feed.history(rule, direction), total, columns - figures.length());
                lines.add(AttributedString.join(
                                AttributedString.EMPTY,
                                new AttributedString(figures),
                                new AttributedString(graph, AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN)))
                        .columnSubSequence(0, columns));
            }
        }
    }

    private void flows() {
        List<JsonNode> flows = feed.flows().stream().limit(rows).toList();
        String row = column(width(flows.stream().map(Feed::rulesOf).toList())) + " %-3s %11s %8s %5s %s";
        add("", AttributedStyle.DEFAULT);
        heading(format(row, "RULE", "DIR", "RATE", "DELAY", "DROPS", "FLOW"));
        for (JsonNode flow : flows) {
            add(
                    format(
                            row,
                            Feed.rulesOf(flow),
                            flow.path("direction").asString(),
                            rate(flow),
                            delay(flow),
                            drops(flow),
                            flow.path("flow").asString()),
                    AttributedStyle.DEFAULT);
        }
    }

    /** A bar for each of the latest seconds. A full one is the rule's total, or without one, the peak in view. */
    static String graph(List<Long> history, long total, int width) {
        List<Long> shown = history.subList(Math.max(0, history.size() - Math.max(0, width)), history.size());
        double full = (double) (total != 0 ? total : shown.stream().reduce(1L, Math::max));
        StringBuilder graph = new StringBuilder();
        for (long rate : shown) {
            long height = Math.round((double) rate / full * BARS.length());
            graph.append(rate == 0 ? ' ' : BARS.charAt(Math.clamp(height, 1, BARS.length()) - 1));
        }
        return graph.toString();
    }

    private static int width(List<String> names) {
        return Math.min(MAX_NAME_WIDTH, names.stream().mapToInt(String::length).reduce("RULE".length(), Math::max));
    }

    private static String column(int width) {
        return "%-" + width + "." + width + "s";
    }

    private static String rate(JsonNode figures) {
        return Rate.measured(figures.path("bytes_per_second").asDouble());
    }

    private static String delay(JsonNode figures) {
        return TimeText.measured(figures.path("queue_delay_ns").asLong());
    }

    private static String drops(JsonNode figures) {
        return SizeText.counter(figures.path("dropped").asLong());
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
    private static String format(String row, Object... cells) {
        return String.format(Locale.ROOT, row, cells);
    }

    private void heading(String text) {
        add(text + " ".repeat(columns), AttributedStyle.INVERSE);
    }

    private void add(String text, AttributedStyle style) {
        lines.add(new AttributedString(Text.printable(text), style).columnSubSequence(0, columns));
    }
}
