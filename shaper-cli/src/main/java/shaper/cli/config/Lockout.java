package shaper.cli.config;

import java.util.List;
import org.jspecify.annotations.Nullable;
import shaper.cli.value.Rate;
import shaper.core.rule.Direction;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Match;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** The guard against a typo that would cut an administrator off: a tiny limit on all of an interface's traffic. */
public final class Lockout {
    /** The scopes that hold traffic back, narrowest first. */
    public static final List<Scope> LIMITS = List.of(Scope.PER_FLOW, Scope.PER_HOST, Scope.TOTAL);

    private static final long FLOOR_BYTES_PER_SECOND = 8000;

    /** Fewer stay under that floor even when each is a full Ethernet frame. */
    private static final long FLOOR_PACKETS_PER_SECOND = 6;

    private Lockout() {}

    /** Refuses such a limit, unless the rule had it before and so was forced already. */
    public static void check(@Nullable Rule before, Rule after) {
        check(before, after, new Rate(Unit.BYTES, FLOOR_BYTES_PER_SECOND));
        check(before, after, new Rate(Unit.PACKETS, FLOOR_PACKETS_PER_SECOND));
    }

    private static void check(@Nullable Rule before, Rule after, Rate floor) {
        for (Scope scope : LIMITS) {
            for (Direction direction : Direction.values()) {
                long rate = tinyLimit(after, scope, direction, floor);
                boolean hadIt = before != null
                        && before.dev().equals(after.dev())
                        && tinyLimit(before, scope, direction, floor) == rate;
                if (rate != 0 && !hadIt) {
                    throw new InvalidRuleException(new Rate(floor.unit(), rate).describe()
                            + " on ALL traffic is under 64 kbit/s and may lock you out;"
                            + " give a unit such as mbit, or add --force");
                }
            }
        }
    }

    private static long tinyLimit(Rule rule, Scope scope, Direction direction, Rate floor) {
        long rate = rule.rates(scope).get(direction, floor.unit());
        return rate != 0 && rate < floor.perSecond() && rule.match().covers(Match.ALL) ? rate : 0;
    }
}
