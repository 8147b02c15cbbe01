package shaper.cli.report;

import java.io.PrintWriter;
import java.util.List;
import shaper.cli.book.RuleMeter;
import shaper.cli.config.Lockout;
import shaper.cli.control.RuleOrder;
import shaper.cli.datapath.DirectionReport;
import shaper.cli.datapath.InterfaceReport;
import shaper.cli.value.Rate;
import shaper.cli.value.SizeText;
import shaper.cli.value.Text;
import shaper.cli.value.TimeText;
import shaper.core.policy.RuleCounters;
import shaper.core.rule.Direction;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** The status for people. Of many rules it shows the busiest, and its notes come last, where the eye is. */
public final class StatusText {
    private static final int RULES_SHOWN = 25;
    private static final String ROW = "  %-4s%17s%13s%9s%7s%9s%9s%8s";

    private StatusText() {}

    public static void write(Status status, boolean all, RuleText text, PrintWriter out) {
        Page page = new Page(out);
        if (status.rules().isEmpty() && status.returning().isEmpty()) {
            page.line("no rules, so nothing is limited; make one with 'shaper set NAME --total RATE'");
        }
        int most = all ? Integer.MAX_VALUE : RULES_SHOWN;
        status.interfaces().stream().limit(most).forEach(report -> page.paragraph("", describe(report)));
        if (status.interfaces().size() > most) {
            page.line("and " + Text.count(status.interfaces().size() - most, "more interface"));
        }
        boolean cut = status.rules().size() > most;
        List<RuleStatus> shown = cut ? status.select("", RuleOrder.RATE, most) : status.rules();
        if (!shown.isEmpty()) {
            page.line("");
            page.row(ROW, "", "LIMIT", "NOW", "PASSED", "FLOWS", "DELAY", "DROPPED", "MARKED");
        }
        for (RuleStatus rule : shown) {
            page.paragraph("", text.describe(rule.state()));
            for (Direction direction : Direction.values()) {
                figures(page, rule, direction);
            }
        }
        if (cut) {
            page.line("");
            page.paragraph(
                    "",
                    "these are the " + most + " busiest of "
                            + Text.count(status.rules().size(), "rule") + "; for others, give a NAME or --all");
        }
        status.returning().stream().limit(most).forEach(state -> page.paragraph("", "removed " + text.describe(state)));
        List<String> hints = status.hints();
        if (!hints.isEmpty()) {
            page.line("");
        }
        hints.forEach(hint -> page.paragraph("", "note: " + hint));
    }

    private static String describe(InterfaceReport report) {
        String line = report.name() + ": " + Text.word(report.state());
        DirectionReport in = report.in();
        DirectionReport out = report.out();
        if (in == null || out == null) {
            return line;
        }
        return line + ", "
                + Text.count((long) in.engine().flows() + out.engine().flows(), "flow") + ", daemon "
                + Status.percent(Math.max(in.busyFraction(), out.busyFraction())) + " busy";
    }

    private static void figures(Page page, RuleStatus status, Direction direction) {
        RuleMeter.Reading reading = status.reading(direction);
        RuleCounters counters = reading.counters();
        Limit limit = Limit.widest(status.rule(), direction);
        page.row(
                ROW,
                Text.word(direction),
                limit.text(),
                limit.unit() == Unit.PACKETS
                        ? SizeText.counter(reading.packetsPerSecond()) + " pkt/s"
                        : Rate.measured((double) reading.bytesPerSecond()),
                SizeText.measured(counters.bytes()),
                SizeText.counter(counters.flows()),
                TimeText.measured(RuleStatus.delayNs(reading)),
                SizeText.counter(counters.dropped()),
                SizeText.counter(counters.ecnMarked()));
    }

    /** The one limit that a table has room for. The line above it has them all. */
    record Limit(String text, Unit unit) {
        static Limit widest(Rule rule, Direction direction) {
            for (Unit unit : Unit.values()) {
                for (Scope scope : Lockout.LIMITS.reversed()) {
                    long rate = rule.rates(scope).get(direction, unit);
                    if (rate != 0) {
                        String each = scope == Scope.TOTAL ? "" : scope == Scope.PER_HOST ? "/host" : "/flow";
                        String amount =
                                unit == Unit.BYTES ? Rate.measured((double) rate) : new Rate(unit, rate).brief();
                        return new Limit(amount + each, unit);
                    }
                }
            }
            return new Limit(rule.exempt() ? "exempt" : Text.NONE, Unit.BYTES);
        }
    }
}
