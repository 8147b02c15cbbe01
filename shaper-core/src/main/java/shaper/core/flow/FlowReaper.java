package shaper.core.flow;

import shaper.core.bucket.EngineClock;
import shaper.core.bucket.Refill;
import shaper.core.policy.Policy;
import shaper.core.queue.TimingWheel;

/** Goes round the flow table like a clock's hand, forgetting flows that have nothing waiting and owe nothing. */
final class FlowReaper {
    private static final long IDLE_NS = 8 * Refill.SECOND_NS;

    /** Under a connection limit, a forgotten UDP flow would count again. This is about as long as a NAT remembers. */
    private static final long IDLE_CONNECTION_NS = 30 * Refill.SECOND_NS;

    /** When the table is full, a flow that is more than one packet old is safe while it is in use. */
    private static final long IDLE_WHEN_FULL_NS = Refill.SECOND_NS;

    private static final long ROUND_NS = 4 * Refill.SECOND_NS;
    private static final int RECORDS_IN_A_STEP = 512;
    private static final int TRIES_WHEN_FULL = 8;

    private final FlowTracker tracker;
    private final EngineClock clock;
    private int hand;
    private long nextStepNs;

    FlowReaper(FlowTracker tracker, EngineClock clock) {
        this.tracker = tracker;
        this.clock = clock;
    }

    long sweep() {
        Flows flows = tracker.flows;
        if (flows.size() == 0) {
            return TimingWheel.NEVER;
        }
        if (clock.nowNs() >= nextStepNs) {
            int records = Math.min(RECORDS_IN_A_STEP, flows.highestId());
            for (int i = 0; i < records; i++) {
                reapNext(false);
            }
            nextStepNs = clock.nowNs() + ROUND_NS * records / flows.highestId();
        }
        return nextStepNs;
    }

    /** Tries to free one record of a full table. */
    boolean makeRoom() {
        for (int i = 0; i < TRIES_WHEN_FULL; i++) {
            if (reapNext(true)) {
                return true;
            }
        }
        return false;
    }

    private boolean reapNext(boolean isFull) {
        Flows flows = tracker.flows;
        hand = hand < flows.highestId() ? hand + 1 : 1;
        Policy policy = tracker.findPolicy(hand);
        if (policy == null || flows.backlogBytes(hand) > 0) {
            return false;
        }
        long idleNs = flows.idleNs(hand, clock.nowNs());
        boolean isSpare = isFull
                ? idleNs >= IDLE_WHEN_FULL_NS || (flows.sentPackets(hand) <= 1 && policy.overflowFlow() != hand)
                : idleNs >= (policy.connections.length == 0 ? IDLE_NS : IDLE_CONNECTION_NS);
        if (!isSpare || tracker.buckets.holdsDebt(policy, hand)) {
            return false;
        }
        tracker.close(hand);
        return true;
    }
}
