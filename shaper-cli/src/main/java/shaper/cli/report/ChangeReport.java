package shaper.cli.report;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import shaper.cli.book.Editor;
import shaper.cli.book.RuleChange;
import shaper.cli.book.RuleChange.Kind;
import shaper.cli.value.Text;
import shaper.core.rule.Rule;

/** What {@code set}, {@code rm} and {@code apply} say that they did. */
public record ChangeReport(Editor.Outcome outcome, RuleText text) {
    private static final int LINES_SHOWN = 100;
    private static final List<Kind> CHANGES = List.of(Kind.CREATED, Kind.CHANGED, Kind.REMOVED);

    /** A line for each of the first changes. These are never broken, so that they suit a log and grep. */
    public List<String> lines() {
        List<RuleChange> changes = outcome.changes();
        List<String> lines = new ArrayList<>();
        changes.stream()
                .limit(LINES_SHOWN)
                .forEach(change -> lines.add(Text.word(change.kind()) + " " + text.describe(change.after())));
        if (changes.size() > LINES_SHOWN) {
            lines.add("and " + Text.count(changes.size() - LINES_SHOWN, "more change"));
        }
        return lines;
    }

    public String summary() {
        Map<Kind, Long> counts =
                outcome.changes().stream().collect(Collectors.groupingBy(RuleChange::kind, Collectors.counting()));
        return outcome.changes().isEmpty()
                ? "unchanged"
                : CHANGES.stream()
                        .map(kind -> counts.getOrDefault(kind, 0L) + " " + Text.word(kind))
                        .collect(Collectors.joining(", "));
    }

    public void writeSetJson(PrintWriter out) {
        RuleChange change = outcome.changes().getFirst();
        Rule rule = change.after().rule();
        Json.write(out, json -> {
            json.writeBooleanProperty("changed", change.kind() != Kind.UNCHANGED);
            json.writeStringProperty("result", Text.word(change.kind()));
            if (rule != null) {
                Json.object(json, "rule", () -> RuleJson.write(json, change.after(), rule));
            }
            Json.strings(json, "warnings", outcome.warnings());
        });
    }

    public void writeApplyJson(PrintWriter out, boolean dryRun) {
        Json.write(out, json -> {
            json.writeBooleanProperty("changed", !outcome.changes().isEmpty());
            json.writeBooleanProperty("dry_run", dryRun);
            Json.object(json, "rules", () -> CHANGES.forEach(kind -> Json.strings(json, Text.word(kind), names(kind))));
            Json.strings(json, "warnings", outcome.warnings());
        });
    }

    private List<String> names(Kind kind) {
        return outcome.changes().stream()
                .filter(change -> change.kind() == kind)
                .map(RuleChange::name)
                .toList();
    }
}
