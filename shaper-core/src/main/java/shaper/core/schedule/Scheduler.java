package shaper.core.schedule;

import shaper.core.bucket.EngineClock;
import shaper.core.flow.FlowTracker;
import shaper.core.match.RuleIndex;
import shaper.core.offload.Leases;
import shaper.core.packet.Datagrams;
import shaper.core.packet.FlowKey;
import shaper.core.packet.Packet;
import shaper.core.packet.PacketPool;
import shaper.core.policy.Policy;
import shaper.core.policy.RuleAccount;
import shaper.core.table.Memory;

/** Takes parsed packets and lets them out as their limits allow. This is the package's face to the engine. */
public final class Scheduler {
    private final Ledger ledger = new Ledger();
    private final Parts parts;
    private final Packet head;
    private final RuleChanges ruleChanges;
    private final Arrivals arrivals;
    private final Departures departures;

    public Scheduler(
            EngineClock clock,
            FlowTracker tracker,
            Datagrams datagrams,
            PacketPool pool,
            Leases leases,
            Memory memory,
            Sink sink) {
        Backlog backlog = new Backlog(tracker, pool, ledger);
        Outlet outlet = new Outlet(sink, tracker.flows, datagrams, clock, ledger);
        parts = new Parts(clock, tracker, datagrams, backlog, new Turns(tracker, clock, memory), outlet);
        head = pool.newView();
        ruleChanges = new RuleChanges(parts, head);
        arrivals = new Arrivals(parts, ruleChanges, new QueueCaps(tracker, pool, backlog), leases);
        departures = new Departures(parts, head);
    }

    public void admit(Packet packet, FlowKey key, int hash) {
        ledger.received += packet.segments();
        arrivals.admit(packet, key, hash);
    }

    public void refuse(Packet packet, DropCause cause) {
        ledger.received += packet.segments();
        parts.outlet().drop(packet, packet.segments(), cause);
    }

    /** Does a bounded part of what is due, and returns when more will be. */
    public long release() {
        ruleChanges.sweep();
        ledger.releasedBytes += departures.release();
        return ruleChanges.isSettled()
                ? parts.turns().nextDueNs()
                : parts.clock().nowNs();
    }

    public void install(RuleIndex<RuleAccount> rules) {
        ruleChanges.install(rules);
    }

    public boolean isSettled() {
        return ruleChanges.isSettled() && !parts.backlog().holdsUnruled();
    }

    /** Has everything that waits now dropped. */
    public void markAllStale() {
        departures.markAllStale();
    }

    /** Sends all that waits, whatever the limits. */
    public void flush() {
        Backlog backlog = parts.backlog();
        for (int flow = backlog.nextFlow(0); flow >= 0; flow = backlog.nextFlow(flow)) {
            Policy policy = parts.tracker().policyOf(flow);
            parts.turns().remove(flow, policy);
            while (parts.tracker().flows.backlogBytes(flow) > 0) {
                long delayNs = parts.clock().nowNs() - backlog.loadHead(flow, head);
                parts.outlet().send(flow, policy, head, head.segments(), delayNs, false);
                backlog.storeHead(flow, policy, head);
            }
        }
    }

    public Ledger ledger() {
        return ledger;
    }
}
