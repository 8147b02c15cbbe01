package shaper.cli.report;

import java.util.Comparator;
import java.util.Objects;
import java.util.function.ToLongFunction;
import shaper.cli.book.RuleBook;
import shaper.cli.book.RuleMeter;
import shaper.cli.control.RuleOrder;
import shaper.cli.store.RuleState;
import shaper.core.policy.RuleCounters;
import shaper.core.rule.Direction;
import shaper.core.rule.Rule;

/** A rule in force, and its figures at one moment. */
public record RuleStatus(RuleState state, Rule rule, RuleMeter.Reading in, RuleMeter.Reading out) {
    private static final Comparator<RuleStatus> BY_NAME =
            Comparator.comparing(status -> status.rule().name());
    static final Comparator<RuleStatus> HEAVIEST_FIRST =
            Comparator.comparingLong(RuleStatus::bytes).reversed().thenComparing(BY_NAME);

    static RuleStatus of(RuleBook.Entry entry) {
        long nowNs = System.nanoTime();
        return new RuleStatus(
                entry.state(),
                Objects.requireNonNull(entry.state().rule()),
                entry.meter().read(Direction.IN, nowNs),
                entry.meter().read(Direction.OUT, nowNs));
    }

    public RuleMeter.Reading reading(Direction direction) {
        return direction == Direction.IN ? in : out;
    }

    /** A packet that still waits has been counted only as a flow. */
    public boolean hasMatched() {
        return sum(counters -> counters.packets() + counters.dropped() + counters.flows()) > 0;
    }

    private long bytes() {
        return sum(RuleCounters::bytes);
    }

    /** Ties go to the rule that has passed more. */
    static Comparator<RuleStatus> comparator(RuleOrder order) {
        if (order == RuleOrder.NAME) {
            return BY_NAME;
        }
        return Comparator.comparingLong((RuleStatus status) -> status.figure(order))
                .reversed()
                .thenComparing(HEAVIEST_FIRST);
    }

    private long figure(RuleOrder order) {
        return switch (order) {
            case NAME, RATE -> in.bytesPerSecond() + out.bytesPerSecond();
            case DROPS -> sum(RuleCounters::dropped);
            case DELAY -> Math.max(delayNs(in), delayNs(out));
            case FLOWS -> sum(RuleCounters::flows);
        };
    }

    /** The engine's average is of the latest packets, however long ago those were. */
    public static long delayNs(RuleMeter.Reading reading) {
        return reading.counters().flows() == 0 ? 0 : reading.counters().queueDelayNs();
    }

    private long sum(ToLongFunction<RuleCounters> figure) {
        return figure.applyAsLong(in.counters()) + figure.applyAsLong(out.counters());
    }
}
