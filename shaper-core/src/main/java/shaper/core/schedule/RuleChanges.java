package shaper.core.schedule;

import shaper.core.flow.FlowTracker;
import shaper.core.flow.Flows;
import shaper.core.match.RuleIndex;
import shaper.core.packet.Packet;
import shaper.core.policy.Policy;
import shaper.core.policy.RuleAccount;

/**
 * Brings flows under new rules: each at its next packet, and those with packets waiting by a sweep in short steps. A
 * flow whose rules are the same as before isn't disturbed, and the others keep their packets in order.
 */
final class RuleChanges {
    private static final int FLOWS_IN_A_STEP = 128;
    private static final int SETTLED = -1;

    private final FlowTracker tracker;
    private final Flows flows;
    private final Backlog backlog;
    private final Turns turns;
    private final Outlet outlet;
    private final Packet head;
    private int nextToSweep = SETTLED;

    RuleChanges(Parts parts, Packet head) {
        tracker = parts.tracker();
        flows = tracker.flows;
        backlog = parts.backlog();
        turns = parts.turns();
        outlet = parts.outlet();
        this.head = head;
    }

    void install(RuleIndex<RuleAccount> rules) {
        tracker.policies.install(rules);
        nextToSweep = backlog.nextFlow(0);
    }

    boolean isSettled() {
        return nextToSweep == SETTLED;
    }

    void sweep() {
        for (int i = 0; i < FLOWS_IN_A_STEP && !isSettled(); i++) {
            int flow = nextToSweep;
            if (flows.backlogBytes(flow) > 0) {
                currentPolicy(flow);
            }
            nextToSweep = backlog.nextFlow(flow + 1);
        }
    }

    Policy currentPolicy(int flow) {
        if (tracker.isOutdated(flow)) {
            Policy changed = tracker.reclassify(flow);
            if (changed != null) {
                move(flow, tracker.policyOf(flow), changed);
            }
        }
        return tracker.policyOf(flow);
    }

    private void move(int flow, Policy from, Policy to) {
        boolean isWaiting = flows.backlogBytes(flow) > 0;
        if (isWaiting) {
            turns.remove(flow, from);
        }
        turns.forget(flow);
        backlog.move(flow, from, to);
        if (isWaiting) {
            trim(flow, to);
            turns.add(flow, to);
        }
    }

    /**
     * A queue that was a few milliseconds at the old rate can be minutes at a new one. The newest packets go, so that
     * TCP's receiver has no hole to wait at while the rest drains.
     */
    private void trim(int flow, Policy policy) {
        backlog.loadHead(flow, head);
        long roomBytes = QueueCaps.capBytes(policy.queueing, head);
        int unseenBytes = flows.backlogBytes(flow);
        if (unseenBytes <= roomBytes + 2L * Packet.MAX_DATAGRAM_BYTES) {
            return;
        }
        while (unseenBytes > 0) {
            backlog.loadHead(flow, head);
            unseenBytes -= head.length();
            if (roomBytes > 0) {
                roomBytes -= head.length();
                backlog.rotate(flow);
            } else {
                outlet.drop(flow, policy, head, head.segments(), DropCause.QUEUE_FULL);
                backlog.storeHead(flow, policy, head);
            }
        }
    }
}
