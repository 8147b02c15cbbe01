package shaper.cli.report;

import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import shaper.cli.report.Verdicts.Verdict;
import shaper.cli.value.Rate;
import shaper.cli.value.Text;
import shaper.cli.value.Traffic;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.Direction;
import shaper.core.rule.Scope;
import tools.jackson.core.JsonGenerator;

/** Which rules apply to some traffic, if the interface receives it and if it sends it. */
public record Explanation(Traffic traffic, String dev, RuleIndex<RuleAccount> index, List<String> notes) {
    public void writeText(PrintWriter out) {
        Page page = new Page(out);
        page.paragraph("", traffic.write() + " on " + dev);
        for (Direction direction : Direction.values()) {
            Verdicts verdicts = new Verdicts(index, traffic, direction);
            page.line("");
            page.paragraph(
                    "",
                    Text.word(direction) + " (" + dev + (direction == Direction.IN ? " receives" : " sends") + " it): "
                            + summary(verdicts));
            for (Verdict verdict : verdicts.all()) {
                String line = verdict.rule() + ": " + verdict.setting();
                page.paragraph(
                        "  ",
                        verdict.applies()
                                ? "applies  " + line
                                : "loses    " + line + ", because " + verdict.lostBecause());
            }
        }
        notes.forEach(note -> page.paragraph("", "note: " + note));
    }

    public void writeJson(PrintWriter out) {
        Json.write(out, json -> {
            json.writeStringProperty("dev", dev);
            FlowsReport.traffic(json, traffic);
            for (Direction direction : Direction.values()) {
                Verdicts verdicts = new Verdicts(index, traffic, direction);
                Json.object(json, Text.word(direction), () -> {
                    json.writeBooleanProperty("exempt", verdicts.exemptBy().isPresent());
                    Json.objects(json, "tightest", verdicts.tightest(), verdict -> verdict(json, verdict));
                    Json.objects(json, "rules", verdicts.all(), verdict -> verdict(json, verdict));
                });
            }
            Json.strings(json, "notes", notes);
        });
    }

    private static String summary(Verdicts verdicts) {
        if (verdicts.tightest().isEmpty()) {
            return "not limited"
                    + verdicts.exemptBy()
                            .map(name -> ", because " + name + " exempts it")
                            .orElse(verdicts.all().isEmpty() ? ", because no rule matches" : "");
        }
        return verdicts.tightest().stream()
                .map(verdict -> verdict.rule() + ", " + verdict.setting())
                .collect(Collectors.joining("; and ", "the tightest is ", ""));
    }

    private static void verdict(JsonGenerator json, Verdict verdict) {
        json.writeStringProperty("rule", verdict.rule());
        json.writeStringProperty("setting", verdict.setting());
        Scope scope = verdict.scope();
        Rate rate = verdict.rate();
        if (scope != null && rate != null) {
            json.writeStringProperty("scope", RuleJson.key(scope));
            json.writeNumberProperty(RuleJson.perSecond(rate.unit()), rate.perSecond());
        }
        json.writeBooleanProperty("applies", verdict.applies());
        if (!verdict.applies()) {
            json.writeStringProperty("reason", verdict.lostBecause());
        }
    }
}
