package shaper.core.schedule;

import shaper.core.flow.FlowTracker;
import shaper.core.flow.Flows;
import shaper.core.flow.Hosts;
import shaper.core.packet.Packet;
import shaper.core.packet.PacketPool;
import shaper.core.policy.Policy;
import shaper.core.queue.Bitmap;

/** Each flow's waiting packets, oldest first, and what they add up to for its host, its totals and its policy. */
final class Backlog {
    private final FlowTracker tracker;
    private final Flows flows;
    private final Hosts hosts;
    private final PacketPool pool;
    private final Ledger ledger;
    private final Bitmap backloggedFlows;
    private long bytes;
    private int backloggedPolicies;
    private long unruledBytes;

    /** What the loaded head held before anything was taken off it. */
    private int headBytes;

    private int headSegments;

    Backlog(FlowTracker tracker, PacketPool pool, Ledger ledger) {
        this.tracker = tracker;
        this.flows = tracker.flows;
        this.hosts = tracker.hosts;
        this.pool = pool;
        this.ledger = ledger;
        backloggedFlows = new Bitmap(flows.capacity() + 1);
    }

    void append(int flow, Policy policy, Packet packet, long nowNs) {
        link(flow, pool.keep(packet, nowNs));
        ledger.queued += packet.segments();
        add(flow, policy, packet.length());
    }

    /** Points a view at the flow's oldest packet, and returns when that arrived. */
    long loadHead(int flow, Packet packet) {
        int slot = flows.head(flow);
        pool.load(slot, packet);
        headBytes = packet.length();
        headSegments = packet.segments();
        return pool.arrivalNs(slot);
    }

    /** Keeps what is left of the loaded head after some or all of it was sent or dropped. */
    void storeHead(int flow, Policy policy, Packet packet) {
        int slot = flows.head(flow);
        if (packet.segments() == 0) {
            flows.setHead(flow, pool.next(slot));
            pool.free(slot);
        } else {
            pool.store(slot, packet);
        }
        ledger.queued -= headSegments - packet.segments();
        add(flow, policy, packet.length() - headBytes);
    }

    /** Moves the head to the back of its queue. */
    void rotate(int flow) {
        int slot = flows.head(flow);
        flows.setHead(flow, pool.next(slot));
        pool.setNext(slot, PacketPool.NONE);
        link(flow, slot);
    }

    /** Puts a flow that is out of the scheduler under another policy, with its packets. */
    void move(int flow, Policy from, Policy to) {
        int waitingBytes = flows.backlogBytes(flow);
        add(flow, from, -waitingBytes);
        tracker.move(flow, to);
        add(flow, to, waitingBytes);
    }

    /** The first flow with packets waiting whose id is at least this, or -1. */
    int nextFlow(int from) {
        return backloggedFlows.nextSet(from);
    }

    /** Whether packets that no rule matches still wait, as they do just after their rule is removed. */
    boolean holdsUnruled() {
        return unruledBytes > 0;
    }

    /** Whether a policy holds at least as much as the average of those that hold any. */
    boolean isHeavy(Policy policy) {
        return policy.backlogBytes() > 0 && policy.backlogBytes() * backloggedPolicies >= bytes;
    }

    private void link(int flow, int slot) {
        if (flows.head(flow) == PacketPool.NONE) {
            flows.setHead(flow, slot);
        } else {
            pool.setNext(flows.tail(flow), slot);
        }
        flows.setTail(flow, slot);
    }

    private void add(int flow, Policy policy, int change) {
        if (change == 0) {
            return;
        }
        int host = tracker.hostOf(flow, policy);
        int flowsChange = occupancyChange(flows.backlogBytes(flow), change);
        int hostsChange = occupancyChange(hosts.backlogBytes(host), change);
        backloggedPolicies += occupancyChange(policy.backlogBytes(), change);
        bytes += change;
        unruledBytes += policy.rules.length == 0 ? change : 0;
        flows.addBacklog(flow, change);
        hosts.addBacklog(host, change, flowsChange);
        policy.addBacklog(change, hostsChange);
        if (flowsChange > 0) {
            backloggedFlows.set(flow);
        } else if (flowsChange < 0) {
            backloggedFlows.clear(flow);
        }
    }

    /** One if this change ends an emptiness, minus one if it starts one. */
    private static int occupancyChange(long before, int change) {
        return Long.signum(before + change) - Long.signum(before);
    }
}
