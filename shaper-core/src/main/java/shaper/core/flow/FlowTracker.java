package shaper.core.flow;

import static shaper.core.table.Table.NONE;

import org.jspecify.annotations.Nullable;
import shaper.core.bucket.EngineClock;
import shaper.core.bucket.Meter;
import shaper.core.packet.FlowKey;
import shaper.core.policy.Policies;
import shaper.core.policy.Policy;
import shaper.core.rule.Direction;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;
import shaper.core.table.Memory;

/**
 * Finds each packet's flow, and ties flows to their policies, buckets and hosts. When the table is full and nothing can
 * be reclaimed, new flows share their policy's overflow flow, and so its buckets. They never go unlimited.
 */
public final class FlowTracker {
    /** Records beyond the table's stated size that are kept for overflow flows. */
    private static final int OVERFLOW_FLOWS = 4096;

    private static final Unit[] UNITS = Unit.values();

    public final Flows flows;
    public final Hosts hosts;
    public final FlowBuckets buckets;
    public final Policies policies;

    private final HostBuckets hostBuckets;
    private final EngineClock clock;
    private final int maxFlows;
    private final FlowReaper reaper;
    private final FlowKey stored = new FlowKey();
    private long overflowedPackets;

    public FlowTracker(Direction direction, EngineClock clock, Memory memory, int maxFlows, long seed) {
        this.clock = clock;
        this.maxFlows = maxFlows;
        int capacity = maxFlows + OVERFLOW_FLOWS;
        // A flow that changes policy holds both for a moment.
        policies = new Policies(direction, clock, memory, capacity + 1);
        flows = new Flows(memory, capacity, seed);
        hosts = new Hosts(memory, capacity, seed);
        hostBuckets = new HostBuckets(memory, UNITS.length * (capacity + 1), seed);
        buckets = new FlowBuckets(flows, hostBuckets);
        reaper = new FlowReaper(this, clock);
    }

    /** The flow with this key, made if it is new. None only if even the overflow flows are used up. */
    public int flowOf(FlowKey key, int hash) {
        int flow = flows.find(key, hash);
        return flow == NONE ? open(key, hash) : flow;
    }

    private int open(FlowKey key, int hash) {
        boolean hasRoom = flows.size() < maxFlows || reaper.makeRoom();
        Policy policy = policies.acquire(key);
        if (hasRoom) {
            return start(flows.insert(key, hash), policy);
        }
        overflowedPackets++;
        int flow = policy.overflowFlow();
        if (flow == NONE && flows.size() < maxFlows + OVERFLOW_FLOWS) {
            flow = flows.insertUnlisted(key);
            policy.setOverflowFlow(flow);
            return start(flow, policy);
        }
        policies.release(policy);
        if (flow != NONE) {
            // It is classified by the last key that came to it, which is known to lead to this policy.
            flows.writeKey(flow, key);
            flows.setGeneration(flow, policies.generation());
        }
        return flow;
    }

    private int start(int flow, Policy policy) {
        flows.setGeneration(flow, policies.generation());
        flows.touch(flow, clock.nowNs());
        bind(flow, null, policy);
        return flow;
    }

    public Policy policyOf(int flow) {
        return policies.get(flows.policyId(flow));
    }

    /** The policy of a record, or null if that is free. Reports may call it from another thread. */
    public @Nullable Policy findPolicy(int flow) {
        return policies.find(flows.policyId(flow));
    }

    public boolean isOutdated(int flow) {
        return flows.generation(flow) != policies.generation();
    }

    /** Classifies a flow under the current rules. If that gives it another policy, {@link #move} must follow. */
    public @Nullable Policy reclassify(int flow) {
        flows.setGeneration(flow, policies.generation());
        flows.readKey(flow, stored);
        Policy policy = policies.acquire(stored);
        if (policy.id() != flows.policyId(flow)) {
            return policy;
        }
        policies.release(policy);
        return null;
    }

    /** Puts a flow that is in no queue under a new policy. */
    public void move(int flow, Policy to) {
        Policy from = policyOf(flow);
        bind(flow, from, to);
        leave(flow, from);
    }

    /** The flow's record among the hosts, made when it is first needed. */
    public int hostOf(int flow, Policy policy) {
        int host = flows.host(flow);
        if (host == NONE) {
            host = hosts.acquire(policy, addressesOf(flow, policy));
            flows.setHost(flow, host);
        }
        return host;
    }

    /** Forgets some idle flows if it is time to, and returns when it next will be. */
    public long reapIdle() {
        return reaper.sweep();
    }

    /** Packets whose flow found the table full. */
    public long overflowedPackets() {
        return overflowedPackets;
    }

    void close(int flow) {
        for (Unit unit : UNITS) {
            hostBuckets.release(flows.hostBucket(flow, unit.ordinal()));
        }
        leave(flow, policyOf(flow));
        flows.remove(flow);
    }

    private void bind(int flow, @Nullable Policy from, Policy to) {
        for (Unit unit : UNITS) {
            Meter perFlow = to.meter(Scope.PER_FLOW, unit);
            if (perFlow != null) {
                Meter before = from == null ? null : from.meter(Scope.PER_FLOW, unit);
                flows.setWord(
                        flow,
                        unit.ordinal(),
                        before == null
                                ? perFlow.earned()
                                : perFlow.carriedOver(before, flows.word(flow, unit.ordinal())));
            }
            // The new bucket is taken before the old is let go, since they are often the same.
            Meter perHost = to.meter(Scope.PER_HOST, unit);
            int old = flows.hostBucket(flow, unit.ordinal());
            flows.setHostBucket(
                    flow,
                    unit.ordinal(),
                    perHost == null
                            ? NONE
                            : hostBuckets.acquire(perHost, addressesOf(flow, to), to.hostIsSource(perHost)));
            hostBuckets.release(old);
        }
        flows.setPolicyId(flow, to.id());
    }

    private void leave(int flow, Policy policy) {
        if (flows.host(flow) != NONE) {
            hosts.release(flows.host(flow));
            flows.setHost(flow, NONE);
        }
        if (policy.overflowFlow() == flow) {
            policy.setOverflowFlow(NONE);
        }
        policies.release(policy);
    }

    /** An overflow flow is nobody's, so that no real host pays for it. */
    private FlowKey addressesOf(int flow, Policy policy) {
        if (policy.overflowFlow() == flow) {
            stored.set(0, 0, 0, 0, 0);
        } else {
            flows.readKey(flow, stored);
        }
        return stored;
    }
}
