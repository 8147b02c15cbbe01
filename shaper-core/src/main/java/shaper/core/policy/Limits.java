package shaper.core.policy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import shaper.core.bucket.Meter;
import shaper.core.match.Classifier;
import shaper.core.match.Hit;
import shaper.core.rule.Priority;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** The limits that apply to a flow, worked out from the rules that match it. It is used once, to make a policy. */
final class Limits {
    /** One limit, with the rule that it came from. */
    record Limit(Meter meter, RuleState state, Rule rule, boolean hostIsSource) {
        boolean countsConnections() {
            return meter.unit() == Unit.CONNECTIONS;
        }

        boolean queues() {
            return !rule.police() && !countsConnections();
        }

        boolean polices() {
            return rule.police() && !countsConnections();
        }

        boolean is(Scope scope) {
            return meter.scope() == scope;
        }
    }

    private static final Meter[] NO_METERS = {};

    private final List<Limit> limits = new ArrayList<>(2);
    private final List<RuleState> states = new ArrayList<>(2);
    private final Meter[] all;
    private final Priority priority;
    private @Nullable Limit guarantee;

    Limits(Classifier<RuleAccount> matched, Policies policies) {
        Hit<RuleAccount> exemption = matched.exemption();
        for (int i = 0; i < matched.count(); i++) {
            Hit<RuleAccount> hit = matched.hit(i);
            if (exemption == null || hit.rule().exempt()) {
                RuleState state = policies.stateOf(hit);
                states.add(state);
                addLimits(matched, hit, state);
            }
        }
        all = new Meter[limits.size()];
        Arrays.setAll(all, i -> limits.get(i).meter());
        Hit<RuleAccount> priorityWinner = exemption == null ? matched.priorityWinner() : null;
        Priority named = priorityWinner == null ? null : priorityWinner.rule().priority();
        priority = named == null ? Priority.NORMAL : named;
    }

    private void addLimits(Classifier<RuleAccount> matched, Hit<RuleAccount> hit, RuleState state) {
        for (Scope scope : RuleState.SCOPES) {
            for (Unit unit : RuleState.UNITS) {
                Meter meter = state.meter(scope, unit);
                if (meter != null && (scope == Scope.TOTAL || matched.winner(scope, unit) == hit)) {
                    add(new Limit(meter, state, hit.rule(), matched.hostIsSource(hit)));
                }
            }
        }
    }

    private void add(Limit limit) {
        if (limit.is(Scope.MIN)) {
            guarantee = limit;
        } else {
            limits.add(limit);
        }
    }

    /** The rules that count the flow's traffic, the most specific first. */
    RuleState[] states() {
        return states.toArray(RuleState[]::new);
    }

    /** Most such sets are empty or hold every limit, and there can be a policy for each rule, so those are shared. */
    Meter[] meters(Predicate<Limit> wanted) {
        int count = 0;
        for (int i = 0; i < all.length; i++) {
            count += wanted.test(limits.get(i)) ? 1 : 0;
        }
        if (count == 0 || count == all.length) {
            return count == 0 ? NO_METERS : all;
        }
        return limits.stream().filter(wanted).map(Limit::meter).toArray(Meter[]::new);
    }

    /** The path through the totals that queue, or through {@code unlimited} if none does. */
    Path.Key pathKey(Total unlimited) {
        List<Path.Stage> stages = new ArrayList<>(1);
        for (Limit limit : limits) {
            if (limit.is(Scope.TOTAL) && limit.queues()) {
                stages.add(new Path.Stage(limit.state().total(limit.meter().unit()), isWider(limit, guarantee)));
            }
        }
        return stages.isEmpty()
                ? new Path.Key(List.of(new Path.Stage(unlimited, false)), Priority.NORMAL, null)
                : new Path.Key(List.copyOf(stages), priority, guarantee == null ? null : guarantee.meter());
    }

    /** A guarantee means nothing within a total that holds only its own traffic. */
    private static boolean isWider(Limit total, @Nullable Limit guarantee) {
        return guarantee != null
                && !total.state().equals(guarantee.state())
                && !guarantee.rule().match().covers(total.rule().match());
    }
}
