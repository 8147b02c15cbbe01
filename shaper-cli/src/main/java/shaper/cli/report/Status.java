package shaper.cli.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import shaper.cli.book.RuleBook;
import shaper.cli.control.RuleOrder;
import shaper.cli.datapath.DirectionReport;
import shaper.cli.datapath.InterfaceReport;
import shaper.cli.store.RuleState;
import shaper.cli.value.Text;
import shaper.core.rule.Direction;
import shaper.core.rule.Rule;

/**
 * Interfaces and rules at one moment, and what about them deserves attention.
 *
 * @param returning the rules that a temporary change has removed
 */
public record Status(List<InterfaceReport> interfaces, List<RuleStatus> rules, List<RuleState> returning) {
    private static final double BOTTLENECK_FRACTION = 0.9;
    private static final int NAMES_SHOWN = 5;

    public static Status of(List<InterfaceReport> interfaces, List<RuleBook.Entry> entries) {
        long nowNs = System.nanoTime();
        List<RuleStatus> rules = new ArrayList<>(entries.size());
        List<RuleState> returning = new ArrayList<>();
        for (RuleBook.Entry entry : entries) {
            Rule rule = entry.state().rule();
            if (rule == null) {
                returning.add(entry.state());
            } else {
                rules.add(new RuleStatus(
                        entry.state(),
                        rule,
                        entry.meter().read(Direction.IN, nowNs),
                        entry.meter().read(Direction.OUT, nowNs)));
            }
        }
        return new Status(interfaces, rules, returning);
    }

    public static @Nullable DirectionReport side(InterfaceReport report, Direction direction) {
        return direction == Direction.IN ? report.in() : report.out();
    }

    /** All that was lost for want of capacity, on the way to the daemon or within it. */
    public static long overloadDrops(DirectionReport side) {
        return side.overloadDrops() + side.engine().overloadDrops();
    }

    /** The first rules in an order, of those whose names contain the filter. */
    public List<RuleStatus> select(String filter, RuleOrder order, int most) {
        return rules.stream()
                .filter(status -> status.rule().name().contains(filter))
                .sorted(RuleStatus.comparator(order))
                .limit(most)
                .toList();
    }

    /** Each way in which traffic may not be shaped as the rules say, with its cure. */
    public List<String> hints() {
        List<String> hints = new ArrayList<>();
        List<String> attached = new ArrayList<>();
        for (InterfaceReport report : interfaces) {
            if (report.state() == InterfaceReport.State.ATTACHED) {
                attached.add(report.name());
            } else {
                hints.add("nothing is limited on " + report.name() + ": " + report.reason());
            }
            for (Direction direction : Direction.values()) {
                DirectionReport side = side(report, direction);
                if (side != null) {
                    hint(report.name() + " " + Text.word(direction) + ": ", side, hints);
                }
            }
        }
        List<String> idle = rules.stream()
                .filter(status ->
                        !status.hasMatched() && attached.contains(status.rule().dev()))
                .map(status -> status.rule().name())
                .toList();
        if (!idle.isEmpty()) {
            hints.add(Text.some(idle, NAMES_SHOWN) + (idle.size() == 1 ? " has" : " have")
                    + " matched nothing yet. Check the interface, and try 'shaper explain';"
                    + " behind NAT, put the rule on the inner interface");
        }
        return hints;
    }

    private static void hint(String where, DirectionReport side, List<String> hints) {
        if (side.bypassedPackets() > 0) {
            hints.add(where + Text.count(side.bypassedPackets(), "packet")
                    + " bypassed shaping while the daemon was stopped or had no CPU");
        }
        long overloadDrops = overloadDrops(side);
        if (overloadDrops > 0) {
            hints.add(where + Text.count(overloadDrops, "packet")
                    + " lost to overload or errors, not to a limit; 'shaper status --json' has the causes");
        }
        if (side.engine().overflowed() > 0) {
            hints.add(where + "the table of " + Text.count(side.engine().maxFlows(), "flow") + " has been full, and "
                    + Text.count(side.engine().overflowed(), "packet")
                    + " shared an overflow bucket; raise the daemon's --max-flows");
        }
        if (side.busyFraction() >= BOTTLENECK_FRACTION) {
            hints.add(where + "the daemon is the bottleneck, " + percent(side.busyFraction())
                    + " busy; give it a core of its own, or narrow the rules");
        }
    }

    static String percent(double fraction) {
        return String.format(Locale.ROOT, "%.0f%%", fraction * 100);
    }
}
