package shaper.core.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import shaper.core.packet.FlowKey;
import shaper.core.policy.Policy;
import shaper.core.policy.RuleState;
import shaper.core.rule.Prefix;

/** Which flows to report: those of one rule unless that is null, and with an end among the addresses if there are any. */
public record FlowFilter(@Nullable String rule, List<Prefix> addresses) {
    public static final FlowFilter ALL = new FlowFilter(null, List.of());

    boolean accepts(Policy policy) {
        for (RuleState state : policy.rules) {
            if (rule == null || rule.equals(state.name())) {
                return true;
            }
        }
        return false;
    }

    boolean accepts(FlowKey key) {
        for (Prefix block : addresses) {
            if (key.isWithin(block, true) || key.isWithin(block, false)) {
                return true;
            }
        }
        return addresses.isEmpty();
    }
}
