package shaper.cli.value;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import shaper.core.rule.InvalidRuleException;

/** What {@code --for} says of a change. */
public sealed interface Lifetime {
    /** Nothing: a temporary rule keeps its deadline, and any other change is permanent. */
    record AsBefore() implements Lifetime {}

    record Permanent() implements Lifetime {}

    record Limited(Duration time) implements Lifetime {}

    static Lifetime read(@Nullable String typed) {
        if (typed == null) {
            return new AsBefore();
        }
        try {
            return Text.trim(typed).equalsIgnoreCase(Text.NONE)
                    ? new Permanent()
                    : new Limited(Duration.ofNanos(TimeText.readNs(typed)));
        } catch (InvalidRuleException e) {
            throw new InvalidRuleException("for: " + e.getMessage());
        }
    }
}
