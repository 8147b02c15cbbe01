package shaper.cli.store;

import org.jspecify.annotations.Nullable;
import shaper.core.rule.Rule;

/** All that is known under one name: the rule in force, if any, and the end of its temporary change, if any. */
public record RuleState(
        String name, @Nullable Rule rule, @Nullable Undo undo) {
    public RuleState {
        if (rule == null && undo != null && undo.previous() == null) {
            undo = null;
        }
    }

    public static RuleState absent(String name) {
        return new RuleState(name, null, null);
    }

    public boolean isAbsent() {
        return rule == null && undo == null;
    }

    /** The rule that remains once any temporary change has ended. */
    public @Nullable Rule permanent() {
        return undo == null ? rule : undo.previous();
    }
}
