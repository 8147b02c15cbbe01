package shaper.cli.book;

import java.util.Objects;
import shaper.cli.store.RuleState;

/** What a command did, or would do, under one name. */
public record RuleChange(RuleState before, RuleState after) {
    public enum Kind {
        CREATED,
        CHANGED,
        REMOVED,
        UNCHANGED
    }

    public String name() {
        return after.name();
    }

    public Kind kind() {
        if (before.equals(after)) {
            return Kind.UNCHANGED;
        }
        if (after.rule() == null) {
            return Kind.REMOVED;
        }
        return before.rule() == null ? Kind.CREATED : Kind.CHANGED;
    }

    /** False if only the time at which the rule is undone has changed. */
    boolean affectsTraffic() {
        return !Objects.equals(before.rule(), after.rule());
    }
}
