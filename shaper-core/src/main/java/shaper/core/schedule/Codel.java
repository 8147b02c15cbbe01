package shaper.core.schedule;

import shaper.core.flow.Flows;
import shaper.core.packet.Packet;
import shaper.core.policy.Policy;

/**
 * CoDel (RFC 8289) for each flow. The TAP hides the queue from the sender's socket, so only delay, marks and loss can
 * tell it to slow down.
 *
 * <pre>
 *  0                      8                16                                  20
 *  | above target since | next signal at | count, and count as this run began |      in the flow's record
 * </pre>
 */
final class Codel {
    enum Verdict {
        PASS,
        /** Mark the piece, or drop one segment if it can't be marked. */
        SIGNAL,
        /** Drop the piece: the sender ignores signals. */
        SHED
    }

    private static final long TARGET_NS = 5_000_000;
    private static final long INTERVAL_NS = 100_000_000;

    /** TCP can't usefully keep fewer segments in flight than this. */
    private static final int MIN_QUEUED_SEGMENTS = 4;

    /** A flow that stays above target for this many intervals is held to a few times the target by force. */
    private static final int UNRESPONSIVE_INTERVALS = 20;

    private static final int UNRESPONSIVE_TARGETS = 4;

    private static final int ABOVE_SINCE_NS = Flows.CODEL;
    private static final int NEXT_SIGNAL_NS = Flows.CODEL + 8;
    private static final int COUNTS = Flows.CODEL + 16;
    private static final int MAX_COUNT = 0xffff;
    private static final long BELOW_TARGET = 0;

    private final Flows flows;

    Codel(Flows flows) {
        this.flows = flows;
    }

    /** Judges a flow's head as it leaves. */
    Verdict judge(int flow, Policy policy, Packet head, long nowNs, long delayNs) {
        long aboveSinceNs = flows.getLong(flow, ABOVE_SINCE_NS);
        long targetNs = delayNs < TARGET_NS ? TARGET_NS : targetNs(policy.segmentNs(head));
        if (delayNs < targetNs || flows.backlogBytes(flow) <= MIN_QUEUED_SEGMENTS * head.segmentLength()) {
            if (aboveSinceNs != BELOW_TARGET) {
                flows.putLong(flow, ABOVE_SINCE_NS, BELOW_TARGET);
                flows.putLong(flow, NEXT_SIGNAL_NS, Math.min(flows.getLong(flow, NEXT_SIGNAL_NS), nowNs));
            }
            return Verdict.PASS;
        }
        if (aboveSinceNs == BELOW_TARGET) {
            flows.putLong(flow, ABOVE_SINCE_NS, nowNs);
            return Verdict.PASS;
        }
        long intervalNs = Math.max(INTERVAL_NS - TARGET_NS + targetNs, 2 * targetNs);
        if (nowNs - aboveSinceNs > UNRESPONSIVE_INTERVALS * intervalNs && delayNs > UNRESPONSIVE_TARGETS * targetNs) {
            return Verdict.SHED;
        }
        return isTimeToSignal(flow, nowNs, aboveSinceNs, intervalNs) ? Verdict.SIGNAL : Verdict.PASS;
    }

    private static long targetNs(long segmentNs) {
        return Math.max(TARGET_NS, segmentNs + segmentNs / 2);
    }

    private boolean isTimeToSignal(int flow, long nowNs, long aboveSinceNs, long intervalNs) {
        long dueNs = flows.getLong(flow, NEXT_SIGNAL_NS);
        boolean isSignalling = dueNs > aboveSinceNs;
        if (nowNs < (isSignalling ? dueNs : aboveSinceNs + intervalNs)) {
            return false;
        }
        int count = flows.getInt(flow, COUNTS) >>> Short.SIZE;
        int firstCount = flows.getInt(flow, COUNTS) & MAX_COUNT;
        if (isSignalling) {
            count = Math.min(count + 1, MAX_COUNT);
        } else {
            // Start from the pace that the last run reached, if that was recent.
            count = count - firstCount > 1 && nowNs - dueNs < 16 * intervalNs ? count - firstCount : 1;
            firstCount = count;
            dueNs = nowNs;
        }
        flows.putInt(flow, COUNTS, count << Short.SIZE | firstCount);
        flows.putLong(flow, NEXT_SIGNAL_NS, dueNs + (long) (intervalNs / Math.sqrt(count)));
        return true;
    }
}
