package shaper.cli.report;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import shaper.cli.book.RuleBook;
import shaper.cli.control.RuleOrder;
import shaper.cli.datapath.DirectionReport;
import shaper.cli.datapath.InterfaceReport;
import shaper.cli.store.RuleState;
import shaper.cli.value.Text;
import shaper.core.rule.Direction;

/**
 * Interfaces and rules at one moment, and what about them deserves attention.
 *
 * @param returning the rules that a temporary change has removed
 */
public record Status(List<InterfaceReport> interfaces, List<RuleStatus> rules, List<RuleState> returning) {
    private static final double BOTTLENECK_FRACTION = 0.9;
    private static final int NAMES_SHOWN = 5;

    /** A rule's figures are read when they are wanted, so that many slow readers of many rules can't fill the heap. */
    public static Status of(List<InterfaceReport> interfaces, List<RuleBook.Entry> entries) {
        List<RuleBook.Entry> inForce =
                entries.stream().filter(entry -> entry.state().rule() != null).toList();
        List<RuleStatus> rules = new AbstractList<>() {
            @Override
            public RuleStatus get(int index) {
                return RuleStatus.of(inForce.get(index));
            }

            @Override
            public int size() {
                return inForce.size();
            }
        };
        return new Status(
                interfaces,
                rules,
                entries.stream()
                        .map(RuleBook.Entry::state)
                        .filter(state -> state.rule() == null)
                        .toList());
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
        return first(filter, RuleStatus.comparator(order), most);
    }

    /** The rules that have passed the most bytes. */
    public List<RuleStatus> heaviest(int most) {
        return first("", RuleStatus.HEAVIEST_FIRST, most);
    }

    private List<RuleStatus> first(String filter, Comparator<RuleStatus> order, int most) {
        PriorityQueue<RuleStatus> kept = new PriorityQueue<>(order.reversed());
        for (RuleStatus status : rules) {
            if (status.rule().name().contains(filter)
                    && (kept.size() < most || order.compare(status, kept.element()) < 0)) {
                kept.add(status);
                if (kept.size() > most) {
                    kept.remove();
                }
            }
        }
        return kept.stream().sorted(order).toList();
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
