package shaper.core.schedule;

import org.jspecify.annotations.Nullable;
import shaper.core.bucket.EngineClock;
import shaper.core.bucket.Meter;
import shaper.core.flow.FlowTracker;
import shaper.core.packet.Datagrams;
import shaper.core.packet.Ecn;
import shaper.core.packet.Packet;
import shaper.core.policy.Path;
import shaper.core.policy.Policy;
import shaper.core.policy.Seat;
import shaper.core.rule.Priority;

/** Releases waiting packets, a piece at a time, as their turns come and their totals grant them. */
final class Departures {
    /** One call does no more than this, so that the loop gets back to reading and to its other interfaces. */
    private static final int MAX_STEPS = 512;

    private static final int MAX_BYTES = 256 * 1024;

    /** Nothing is worth sending after this long, unless its limit is so low that a few dozen frames take longer. */
    private static final long MAX_DELAY_NS = 5_000_000_000L;

    private static final int MAX_DELAY_SEGMENTS = 32;

    /** Pieces shrink so that all a total's flows have a turn in 4 ms, until there are this many of them. */
    private static final int MAX_SHARERS = 64;

    private static final int ROUNDS_IN_A_SECOND = 250;

    private final FlowTracker tracker;
    private final EngineClock clock;
    private final Turns turns;
    private final Backlog backlog;
    private final Outlet outlet;
    private final Datagrams datagrams;
    private final Codel codel;
    private final Packet head;
    private long staleBeforeNs = Long.MIN_VALUE;

    Departures(Parts parts, Packet head) {
        tracker = parts.tracker();
        clock = parts.clock();
        turns = parts.turns();
        backlog = parts.backlog();
        outlet = parts.outlet();
        datagrams = parts.datagrams();
        codel = new Codel(tracker.flows);
        this.head = head;
    }

    /** Has everything that waits now dropped when its turn comes. */
    void markAllStale() {
        staleBeforeNs = clock.nowNs();
    }

    /** Returns about how many bytes it sent. */
    long release() {
        turns.wake(MAX_STEPS);
        long bytes = 0;
        for (int step = 0; step < MAX_STEPS && bytes < MAX_BYTES; step++) {
            Seat seat = turns.nextDue();
            if (seat == null) {
                break;
            }
            bytes += serve(seat);
        }
        return bytes;
    }

    /** Takes a path one step on, and returns the bytes that this sent. */
    private long serve(Seat seat) {
        Path path = seat.path();
        int flow = turns.firstFlow(path);
        Policy policy = tracker.policyOf(flow);
        long arrivalNs = backlog.loadHead(flow, head);
        DropCause useless = uselessness(policy, arrivalNs);
        if (useless != null) {
            return drop(flow, policy, head.segments(), useless);
        }
        int segments = head.segments() == 1 ? 1 : pieceSegments(flow, policy);
        long waitNs = seat.buyGrant(head, segments);
        if (waitNs > 0) {
            turns.sleep(seat.total(), waitNs);
            return 0;
        }
        Seat ungranted = path.firstUngranted(head, segments);
        if (ungranted != null) {
            turns.waitAt(ungranted);
            return 0;
        }
        return depart(flow, policy, segments, clock.nowNs() - arrivalNs);
    }

    /** Sends a piece that all its totals have granted. If it is dropped instead, the grants stay for the next. */
    private long depart(int flow, Policy policy, int granted, long delayNs) {
        Codel.Verdict verdict = head.followsFirstFragment()
                ? Codel.Verdict.PASS
                : codel.judge(flow, policy, head, clock.nowNs(), delayNs);
        if (verdict == Codel.Verdict.SHED) {
            return drop(flow, policy, granted, DropCause.QUEUE_DELAY);
        }
        if (verdict == Codel.Verdict.SIGNAL && !Ecn.isCapable(head)) {
            return drop(flow, policy, head.nearestCut(1), DropCause.QUEUE_DELAY);
        }
        int segments = tracker.buckets.unpoliced(policy, flow, head, granted);
        if (segments == 0) {
            return drop(flow, policy, granted, DropCause.POLICED);
        }
        long shareBytes = policy.path.shareBytes(head, segments);
        policy.path.spendGrants(head, segments);
        policy.path.chargeGuarantee(head, segments);
        tracker.buckets.charge(policy.ungranted, flow, head, segments);
        outlet.send(flow, policy, head, segments, delayNs, verdict == Codel.Verdict.SIGNAL);
        backlog.storeHead(flow, policy, head);
        turns.served(flow, policy, shareBytes);
        return shareBytes;
    }

    private long drop(int flow, Policy policy, int segments, DropCause cause) {
        outlet.drop(flow, policy, head, segments, cause);
        backlog.storeHead(flow, policy, head);
        if (tracker.flows.backlogBytes(flow) == 0) {
            turns.remove(flow, policy);
        }
        return 0;
    }

    private @Nullable DropCause uselessness(Policy policy, long arrivalNs) {
        long delayNs = clock.nowNs() - arrivalNs;
        if (arrivalNs < staleBeforeNs) {
            return DropCause.STALE;
        }
        if (delayNs > MAX_DELAY_NS
                && delayNs / MAX_DELAY_SEGMENTS > policy.segmentNs(head)
                && !head.followsFirstFragment()) {
            return DropCause.QUEUE_DELAY;
        }
        return datagrams.isDoomed(head) ? DropCause.FRAGMENT : null;
    }

    /** How many of the head's segments make a piece at the flow's tightest limit. */
    private int pieceSegments(int flow, Policy policy) {
        long segments = head.segments();
        for (Meter meter : policy.queueing) {
            segments = Math.min(segments, segmentsWorth(meter, meter.piece()));
        }
        int flowsOfHost = tracker.hosts.backloggedFlows(tracker.flows.host(flow));
        for (Seat seat : policy.path.seats()) {
            Meter meter = seat.total().meter();
            if (meter != null) {
                long sharers = Math.min((long) flowsOfHost * seat.total().backloggedHosts(Priority.LOW), MAX_SHARERS);
                long turn = meter.perSecond() / (ROUNDS_IN_A_SECOND * sharers);
                segments = Math.min(segments, segmentsWorth(meter, turn));
            }
        }
        return head.nearestCut(segments);
    }

    private long segmentsWorth(Meter meter, long units) {
        return units / Math.max(meter.cost(head, 1), 1);
    }
}
