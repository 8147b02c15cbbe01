package shaper.core.schedule;

import shaper.core.bucket.EngineClock;
import shaper.core.flow.FlowBuckets;
import shaper.core.flow.FlowTracker;
import shaper.core.flow.Flows;
import shaper.core.offload.Leases;
import shaper.core.packet.Datagrams;
import shaper.core.packet.FlowKey;
import shaper.core.packet.Packet;
import shaper.core.policy.Policy;
import shaper.core.table.Table;

/** Decides whether a packet that has just come passes at once, waits or is dropped. */
final class Arrivals {
    private final EngineClock clock;
    private final FlowTracker tracker;
    private final Flows flows;
    private final FlowBuckets buckets;
    private final Datagrams datagrams;
    private final Backlog backlog;
    private final Turns turns;
    private final Outlet outlet;
    private final RuleChanges ruleChanges;
    private final QueueCaps caps;
    private final Leases leases;
    private final ControlAllowance controlAllowance;
    private final ConnectionGate connectionGate;

    Arrivals(Parts parts, RuleChanges ruleChanges, QueueCaps caps, Leases leases) {
        this.leases = leases;
        clock = parts.clock();
        tracker = parts.tracker();
        flows = tracker.flows;
        buckets = tracker.buckets;
        datagrams = parts.datagrams();
        backlog = parts.backlog();
        turns = parts.turns();
        outlet = parts.outlet();
        this.ruleChanges = ruleChanges;
        this.caps = caps;
        controlAllowance = new ControlAllowance(clock);
        connectionGate = new ConnectionGate(tracker);
    }

    void admit(Packet packet, FlowKey key, int hash) {
        if (controlAllowance.admits(packet)) {
            outlet.send(packet);
            return;
        }
        int flow = tracker.flowOf(key, hash);
        if (flow == Table.NONE) {
            outlet.drop(packet, packet.segments(), DropCause.NO_FLOW);
            return;
        }
        Policy policy = ruleChanges.currentPolicy(flow);
        leases.makeWay(flow, policy, packet);
        long heldNs =
                policy.connections.length == 0 ? 0 : connectionGate.admit(flow, policy, packet, key, clock.nowNs());
        if (heldNs == ConnectionGate.REFUSED) {
            drop(flow, policy, packet, DropCause.CONNECTION_LIMIT);
        } else if (datagrams.isDoomed(packet)) {
            drop(flow, policy, packet, DropCause.FRAGMENT);
        } else if (heldNs == 0 && needNotWait(flow, policy, packet)) {
            pass(flow, policy, packet, key);
        } else {
            enqueue(flow, policy, packet);
        }
    }

    private boolean needNotWait(int flow, Policy policy, Packet packet) {
        return flows.backlogBytes(flow) == 0 && policy.path.isClear() && buckets.affordsWhole(policy, flow, packet);
    }

    private void pass(int flow, Policy policy, Packet packet, FlowKey key) {
        int length = packet.length();
        int segments = buckets.unpoliced(policy, flow, packet, packet.segments());
        if (segments > 0) {
            policy.path.chargeGuarantee(packet, segments);
            buckets.charge(policy.traffic, flow, packet, segments);
            outlet.send(flow, policy, packet, segments, 0, false);
        }
        if (packet.segments() > 0) {
            drop(flow, policy, packet, DropCause.POLICED);
        } else {
            leases.passed(flow, policy, key, length);
        }
    }

    private void enqueue(int flow, Policy policy, Packet packet) {
        DropCause refusal = caps.refusal(flow, policy, packet);
        if (refusal != null) {
            drop(flow, policy, packet, refusal);
            return;
        }
        boolean wasEmpty = flows.backlogBytes(flow) == 0;
        backlog.append(flow, policy, packet, clock.nowNs());
        if (wasEmpty) {
            leases.withdraw(flow);
            turns.add(flow, policy);
        }
    }

    private void drop(int flow, Policy policy, Packet packet, DropCause cause) {
        flows.touch(flow, clock.nowNs());
        outlet.drop(flow, policy, packet, packet.segments(), cause);
    }
}
