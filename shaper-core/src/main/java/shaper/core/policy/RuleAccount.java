package shaper.core.policy;

import org.jspecify.annotations.Nullable;
import shaper.core.rule.Direction;

/**
 * What lasts of a rule across its edits: its counters and its buckets' clocks. Each direction's part is made by its
 * engine when a packet first matches, so a rule that sees no traffic costs only this shell.
 */
public final class RuleAccount {
    private volatile @Nullable RuleState in;
    private volatile @Nullable RuleState out;

    /** Any thread may call this. The figures are read without holding up the engine, so they may be a packet apart. */
    public RuleCounters counters(Direction direction) {
        RuleState state = state(direction);
        return state == null ? RuleCounters.NONE : state.counters();
    }

    @Nullable
    RuleState state(Direction direction) {
        return direction == Direction.IN ? in : out;
    }

    void setState(Direction direction, RuleState state) {
        if (direction == Direction.IN) {
            in = state;
        } else {
            out = state;
        }
    }
}
