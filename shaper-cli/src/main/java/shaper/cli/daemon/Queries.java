package shaper.cli.daemon;

import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import shaper.cli.book.Editor;
import shaper.cli.book.Network;
import shaper.cli.book.RuleBook;
import shaper.cli.config.RulesFileWriter;
import shaper.cli.control.Field;
import shaper.cli.control.Reply;
import shaper.cli.control.Request;
import shaper.cli.control.RuleOrder;
import shaper.cli.datapath.InterfaceReport;
import shaper.cli.report.Explanation;
import shaper.cli.report.FlowsReport;
import shaper.cli.report.RuleStatus;
import shaper.cli.report.RuleText;
import shaper.cli.report.Status;
import shaper.cli.report.StatusJson;
import shaper.cli.report.StatusText;
import shaper.cli.value.AddressText;
import shaper.cli.value.MatchText;
import shaper.cli.value.Text;
import shaper.cli.value.Traffic;
import shaper.core.engine.FlowFilter;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Prefix;
import shaper.core.rule.Rule;

/** Answers the requests that change nothing. Each takes a copy and lets go of the book before it writes. */
record Queries(RuleBook book, Editor editor, Network network, InstantSource clock) {
    private static final int DEVICES_SHOWN = 5;

    Status status() {
        List<RuleBook.Entry> entries;
        List<InterfaceReport> interfaces;
        synchronized (book) {
            entries = book.entries();
            interfaces = network.interfaces();
        }
        return Status.of(interfaces, entries);
    }

    void status(Request request, Reply reply) throws IOException {
        Optional<String> name = request.value(Field.NAME);
        Status status = name.isPresent() ? statusOf(book.entry(name.get())) : status();
        if (request.has(Field.JSON)) {
            RuleOrder order = request.value(Field.SORT)
                    .map(typed -> Text.choice(typed, List.of(RuleOrder.values())))
                    .orElse(RuleOrder.NAME);
            List<RuleStatus> shown = request.value(Field.TOP)
                    .map(top -> status.select(request.value(Field.FILTER).orElse(""), order, Request.readTop(top)))
                    .orElse(status.rules());
            StatusJson.write(status, shown, reply.out());
        } else {
            StatusText.write(status, request.has(Field.ALL), new RuleText(network, clock.instant()), reply.out());
        }
    }

    void flows(Request request, Reply reply) throws IOException {
        String rule = request.value(Field.NAME).orElse(null);
        if (rule != null) {
            book.entry(rule);
        }
        List<Prefix> addresses =
                request.has(Field.ADDR) ? MatchText.readList(request.all(Field.ADDR), AddressText::read) : List.of();
        int top = Request.readTop(request.value(Field.TOP).orElse(""));
        FlowsReport report = new FlowsReport(network.flows(new FlowFilter(rule, addresses), top));
        if (request.has(Field.JSON)) {
            report.writeJson(reply.out());
        } else {
            report.writeText(reply.out());
        }
    }

    void explain(Request request, Reply reply) throws IOException {
        Traffic traffic = Traffic.read(request.all(Field.TRAFFIC));
        List<String> devices = book.devices();
        String dev = request.value(Field.DEV)
                .map(MatchText::readDev)
                .or(editor::defaultDev)
                .or(() -> devices.size() == 1 ? Optional.of(devices.getFirst()) : Optional.empty())
                .orElseThrow(() -> new InvalidRuleException(Editor.NO_DEFAULT_DEV));
        if (!devices.contains(dev)) {
            network.check(dev);
        }
        List<String> notes =
                new ArrayList<>(Status.of(reportsOf(dev), List.of()).hints());
        List<String> others =
                devices.stream().filter(other -> !other.equals(dev)).toList();
        if (!others.isEmpty() && !request.has(Field.DEV)) {
            notes.add("there are also rules on " + Text.some(others, DEVICES_SHOWN) + "; for those, add --dev");
        }
        Explanation explanation = new Explanation(traffic, dev, book.index(dev), notes);
        if (request.has(Field.JSON)) {
            explanation.writeJson(reply.out());
        } else {
            explanation.writeText(reply.out());
        }
    }

    void export(Reply reply) {
        RulesFileWriter.write(
                book.entries().stream()
                        .flatMap(entry -> Optional.ofNullable(entry.state().permanent()).stream())
                        .toList(),
                reply.out());
    }

    private Status statusOf(RuleBook.Entry entry) {
        Rule rule = entry.state().rule();
        return Status.of(rule == null ? List.of() : reportsOf(rule.dev()), List.of(entry));
    }

    private List<InterfaceReport> reportsOf(String dev) {
        return network.interfaces().stream()
                .filter(report -> report.name().equals(dev))
                .toList();
    }
}
