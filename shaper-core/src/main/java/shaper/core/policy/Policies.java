package shaper.core.policy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shaper.core.bucket.Allowance;
import shaper.core.bucket.EngineClock;
import shaper.core.bucket.Meter;
import shaper.core.bucket.Tariff;
import shaper.core.match.Classifier;
import shaper.core.match.Hit;
import shaper.core.match.RuleIndex;
import shaper.core.packet.FlowKey;
import shaper.core.queue.FairQueue;
import shaper.core.rule.Direction;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;
import shaper.core.table.Memory;
import shaper.core.table.Table;

/**
 * One engine's rules, and the policies and paths that its flows use. They are made when a flow first needs them and go
 * with their last flow, so they are the only thing that the engine allocates, and never for a packet.
 */
public final class Policies {
    private final Direction direction;
    private final EngineClock clock;
    private final Classifier<RuleAccount> classifier;
    private final Signature probe = new Signature();
    private final Map<Signature, Policy> bySignature = new HashMap<>();
    private final List<@Nullable Policy> byId = new ArrayList<>();
    private final Table policyIds;
    private final Map<Path.Key, Path> paths = new HashMap<>();
    private final Table pathQueues;
    private final Total unlimited = new Total(null);

    private RuleIndex<RuleAccount> rules = RuleIndex.empty();
    private int generation = 1;
    private int lastMeterId;
    private volatile boolean retired;

    public Policies(Direction direction, EngineClock clock, Memory memory, int capacity) {
        this.direction = direction;
        this.clock = clock;
        classifier = new Classifier<>(direction);
        policyIds = new Table(memory, Long.BYTES, capacity);
        pathQueues = new Table(memory, FairQueue.HEADER_BYTES, capacity);
    }

    public void install(RuleIndex<RuleAccount> index) {
        rules = index;
        generation++;
    }

    /** It moves with every change of the rules. A flow classified in an earlier one must be classified again. */
    public int generation() {
        return generation;
    }

    /** A record for each path, by its id, that holds the header of its queue of hosts. */
    public Table pathQueues() {
        return pathQueues;
    }

    public Policy get(int id) {
        return requireNonNull(byId.get(id));
    }

    /** The policy with this id if there still is one. Reports may call it from another thread. */
    public @Nullable Policy find(int id) {
        return id > 0 && id < byId.size() ? byId.get(id) : null;
    }

    /** The policy for a flow, held for it until {@link #release}. */
    public Policy acquire(FlowKey key) {
        classifier.classify(rules, key);
        probe.fill(classifier);
        Policy policy = bySignature.get(probe);
        if (policy == null) {
            policy = create();
        }
        countFlows(policy, 1);
        return policy;
    }

    public void release(Policy policy) {
        countFlows(policy, -1);
        if (policy.flows > 0) {
            return;
        }
        bySignature.remove(policy.signature);
        byId.set(policy.id, null);
        policyIds.free(policy.id);
        if (--policy.path.policies == 0) {
            paths.remove(policy.path.key);
            pathQueues.free(policy.path.id());
            policy.path.close();
        }
    }

    private Policy create() {
        Signature signature = new Signature();
        signature.fill(classifier);
        Limits limits = new Limits(classifier, this);
        Path path = paths.computeIfAbsent(limits.pathKey(unlimited), key -> new Path(pathQueues.allocate(), key));
        path.policies++;
        Policy policy = new Policy(policyIds.allocate(), signature, limits, path, classifier.hostIsSource());
        bySignature.put(signature, policy);
        while (byId.size() <= policy.id) {
            byId.add(null);
        }
        byId.set(policy.id, policy);
        return policy;
    }

    private static void countFlows(Policy policy, int change) {
        policy.flows += change;
        for (RuleState rule : policy.rules) {
            rule.countFlows(change);
        }
    }

    RuleState stateOf(Hit<RuleAccount> hit) {
        RuleAccount account = hit.attachment();
        RuleState state = account.state(direction);
        if (state == null || !state.belongsTo(this)) {
            state = new RuleState(this, hit.rule(), account.counters(direction));
            account.setState(direction, state);
        }
        state.follow(hit.rule());
        return state;
    }

    /** Says that the engine has ended, and its flows with it. Its rules may wait on for their interface. */
    public void retire() {
        retired = true;
    }

    boolean isRetired() {
        return retired;
    }

    Direction direction() {
        return direction;
    }

    Meter newMeter(Scope scope, Unit unit, Allowance allowance, Tariff tariff) {
        return new Meter(++lastMeterId, scope, unit, clock, allowance, tariff);
    }
}
