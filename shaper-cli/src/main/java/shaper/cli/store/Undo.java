package shaper.cli.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import shaper.core.rule.Rule;

/**
 * How a temporary change ends.
 *
 * @param deadline by the wall clock, so that it holds across a restart
 * @param previous the rule to return to, or null if there was none
 * @param byApply whether a file made the change, in which case later files share the deadline
 */
public record Undo(Instant deadline, @Nullable Rule previous, boolean byApply) {}
