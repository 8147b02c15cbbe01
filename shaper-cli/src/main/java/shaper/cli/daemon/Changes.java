package shaper.cli.daemon;

import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import shaper.cli.book.Editor;
import shaper.cli.book.Network;
import shaper.cli.book.RuleChange;
import shaper.cli.config.RuleEdit;
import shaper.cli.config.RuleSetCheck;
import shaper.cli.control.Field;
import shaper.cli.control.Peer;
import shaper.cli.control.Reply;
import shaper.cli.control.Request;
import shaper.cli.report.ChangeReport;
import shaper.cli.report.RuleText;
import shaper.cli.value.Lifetime;
import shaper.cli.value.Text;
import shaper.core.rule.Rule;

/** Carries out the requests that change rules, and logs each change with who made it. */
record Changes(Editor editor, Network network, InstantSource clock, Consumer<String> log) {
    void set(Request request, Peer peer, Reply reply) throws IOException {
        RuleEdit edit = RuleEdit.of(request.all(Field.OPTION));
        ChangeReport report = report(editor.set(request.value(Field.NAME).orElse(""), edit, terms(request)));
        List<String> lines = report.lines();
        if (report.outcome().changes().getFirst().kind() != RuleChange.Kind.UNCHANGED) {
            audit(peer.describe(), lines);
        }
        if (request.has(Field.JSON)) {
            report.writeSetJson(reply.out());
        } else {
            print(lines, report, reply);
        }
    }

    void remove(Request request, Peer peer, Reply reply) throws IOException {
        ChangeReport report =
                report(request.has(Field.ALL) ? editor.removeAll() : editor.remove(request.all(Field.NAME)));
        List<String> lines = report.lines();
        audit(peer.describe(), lines);
        print(lines.isEmpty() ? List.of("there were no rules") : lines, report, reply);
    }

    void apply(Request request, Peer peer, Reply reply) throws IOException {
        List<Rule> rules = request.rules();
        RuleSetCheck.checkNotEmpty(rules, request.has(Field.FORCE));
        boolean dryRun = request.has(Field.DRY_RUN);
        ChangeReport report = report(editor.apply(rules, terms(request), dryRun));
        List<String> lines = new ArrayList<>(report.lines());
        lines.add(report.summary() + "; " + Text.count(rules.size(), "rule") + " in all"
                + (dryRun ? " (a dry run: nothing was done)" : ""));
        if (!dryRun && !report.outcome().changes().isEmpty()) {
            audit(peer.describe(), lines);
        }
        if (request.has(Field.JSON)) {
            report.writeApplyJson(reply.out(), dryRun);
        } else {
            print(lines, report, reply);
        }
    }

    /** Undoes the temporary changes whose time is up. */
    void expire() {
        Editor.Outcome outcome = editor.expire();
        if (!outcome.changes().isEmpty()) {
            audit("time is up", report(outcome).lines());
        }
    }

    private static Editor.Terms terms(Request request) {
        return new Editor.Terms(Lifetime.read(request.value(Field.FOR).orElse(null)), request.has(Field.FORCE));
    }

    private ChangeReport report(Editor.Outcome outcome) {
        return new ChangeReport(outcome, new RuleText(network, clock.instant()));
    }

    private void audit(String who, List<String> lines) {
        lines.forEach(line -> log.accept(who + ": " + line));
    }

    private static void print(List<String> lines, ChangeReport report, Reply reply) {
        lines.forEach(line -> reply.out().println(Text.printable(line)));
        report.outcome().warnings().forEach(reply::warn);
    }
}
