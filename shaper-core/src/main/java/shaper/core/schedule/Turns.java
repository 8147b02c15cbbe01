package shaper.core.schedule;

import static shaper.core.table.Table.NONE;

import org.jspecify.annotations.Nullable;
import shaper.core.bucket.EngineClock;
import shaper.core.bucket.Meter;
import shaper.core.flow.FlowTracker;
import shaper.core.flow.Flows;
import shaper.core.flow.Hosts;
import shaper.core.policy.Path;
import shaper.core.policy.Policy;
import shaper.core.policy.Seat;
import shaper.core.policy.Total;
import shaper.core.queue.FairQueue;
import shaper.core.queue.MinHeap;
import shaper.core.queue.TimingWheel;
import shaper.core.table.Memory;

/**
 * Whose turn it is. It orders flows, not packets, in three levels:
 *
 * <pre>
 *  a flow with packets   sleeps until its own buckets allow a piece,   then queues at its host
 *  a host with flows     sleeps until its own buckets allow a piece,   then queues at its path
 *  a path with hosts     queues at each of its totals in turn
 * </pre>
 *
 * Nothing is stamped with a time to leave, so a change of rate takes hold at once.
 */
final class Turns {
    private final FlowTracker tracker;
    private final Flows flows;
    private final Hosts hosts;
    private final EngineClock clock;
    private final FairQueue flowsOfHost;
    private final FairQueue hostsOfPath;
    private final TimingWheel sleepingFlows;
    private final TimingWheel sleepingHosts;
    private final MinHeap<Total> totals = new MinHeap<>();
    private int calls;

    Turns(FlowTracker tracker, EngineClock clock, Memory memory) {
        this.tracker = tracker;
        this.flows = tracker.flows;
        this.hosts = tracker.hosts;
        this.clock = clock;
        flowsOfHost = new FairQueue(hosts, Hosts.FLOW_QUEUE, flows, Flows.LINKS);
        hostsOfPath = new FairQueue(tracker.policies.pathQueues(), 0, hosts, Hosts.LINKS);
        sleepingFlows = new TimingWheel(memory, flows, Flows.LINKS);
        sleepingHosts = new TimingWheel(memory, hosts, Hosts.LINKS);
    }

    /** Takes in a flow that has packets waiting and isn't here. */
    void add(int flow, Policy policy) {
        if (seatFlow(flow, policy)) {
            seatHost(flows.host(flow), flow, policy);
            seatPath(policy.path);
        }
    }

    void remove(int flow, Policy policy) {
        if (sleepingFlows.holds(flow)) {
            sleepingFlows.cancel(flow);
            return;
        }
        int host = flows.host(flow);
        flowsOfHost.leave(host, flow);
        if (flowsOfHost.size(host) > 0) {
            seatPath(policy.path);
        } else if (sleepingHosts.holds(host)) {
            sleepingHosts.cancel(host);
        } else {
            hostsOfPath.leave(policy.path.id(), host);
            seatPath(policy.path);
        }
    }

    /** Wipes the history of a flow that isn't here, before it comes under another host. */
    void forget(int flow) {
        flowsOfHost.forget(flow);
    }

    /** Moves on up to so many sleepers whose time has come. */
    void wake(int most) {
        calls = 0;
        for (int i = 0; i < most; i++) {
            int flow = sleepingFlows.wake(clock.nowNs());
            int host = sleepingHosts.wake(clock.nowNs());
            if (host != NONE) {
                Policy policy = tracker.policyOf(flowsOfHost.first(host));
                queueHost(host, policy);
                seatPath(policy.path);
            }
            if (flow != NONE) {
                add(flow, tracker.policyOf(flow));
            } else if (host == NONE) {
                return;
            }
        }
    }

    /** The next path that a total should look at now, or null. */
    @Nullable
    Seat nextDue() {
        long nowNs = clock.nowNs();
        for (Total total = totals.first(); total != null && total.key() <= nowNs; total = totals.first()) {
            if (!total.isIdle()) {
                totals.put(total, nowNs);
                return total.next(nowNs);
            }
            totals.remove(total);
        }
        return null;
    }

    long nextDueNs() {
        return Math.min(totals.firstKey(), Math.min(sleepingFlows.nextWakeNs(), sleepingHosts.nextWakeNs()));
    }

    int firstFlow(Path path) {
        return flowsOfHost.first(hostsOfPath.first(path.id()));
    }

    void sleep(Total total, long waitNs) {
        totals.put(total, clock.nowNs() + waitNs);
    }

    /** Has a path wait at another of its totals. */
    void waitAt(Seat seat) {
        stopWaiting(seat.path());
        seat.path().waitAt(seat, clock.nowNs());
        call(seat.total());
    }

    /** Ends the turn of a path's first flow, which was served these bytes. */
    void served(int flow, Policy policy, long bytes) {
        int host = flows.host(flow);
        Path path = policy.path;
        stopWaiting(path);
        flowsOfHost.served(host, bytes);
        path.served(hostsOfPath.served(path.id(), bytes));
        if (flows.backlogBytes(flow) > 0) {
            seatFlow(flow, policy);
        }
        if (flowsOfHost.size(host) > 0) {
            seatHost(host, flow, policy);
        }
        seatPath(path);
    }

    /** Queues a flow at its host and returns true, or puts it to sleep. */
    private boolean seatFlow(int flow, Policy policy) {
        long waitNs = flows.heldUntilNs(flow) - clock.nowNs();
        for (Meter meter : policy.flowQueueing) {
            waitNs = Math.max(waitNs, meter.pieceWaitNs(tracker.buckets.word(meter, flow)));
        }
        if (waitNs > 0) {
            sleepingFlows.sleep(flow, clock.nowNs(), waitNs);
            return false;
        }
        flowsOfHost.join(flows.host(flow), flow, policy.headStartBytes);
        return true;
    }

    /** Sees that a host with a flow to send is queued or asleep. A sleeper looks again, as its rate may be new. */
    private void seatHost(int host, int flow, Policy policy) {
        if (hostsOfPath.holds(host)) {
            return;
        }
        if (sleepingHosts.holds(host)) {
            sleepingHosts.cancel(host);
        } else {
            for (Meter meter : policy.hostQueueing) {
                hosts.setTicket(host, meter.unit(), tracker.buckets.word(meter, flow));
            }
        }
        queueHost(host, policy);
    }

    private void queueHost(int host, Policy policy) {
        long waitNs = 0;
        for (Meter meter : policy.hostQueueing) {
            waitNs = Math.max(waitNs, meter.pieceWaitNs(hosts.ticket(host, meter.unit())));
        }
        if (waitNs > 0) {
            sleepingHosts.sleep(host, clock.nowNs(), waitNs);
        } else {
            hostsOfPath.join(policy.path.id(), host, policy.headStartBytes);
        }
    }

    /** Sees that a path waits at a total just if it has a host to send, and that the total looks at its new head. */
    private void seatPath(Path path) {
        Seat seat = path.waitingAt();
        if (hostsOfPath.size(path.id()) == 0) {
            stopWaiting(path);
        } else if (seat == null) {
            waitAt(path.seats()[0]);
        } else {
            call(seat.total());
        }
    }

    private void stopWaiting(Path path) {
        Seat seat = path.waitingAt();
        if (seat != null) {
            path.stopWaiting();
            // Even if it is idle now, as the path is most often back at once.
            totals.put(seat.total(), clock.nowNs());
        }
    }

    /**
     * Makes a total due. The last one called goes first, so a path that has just sent is back at a wide total, through
     * its narrower ones, before the wide one chooses again.
     */
    private void call(Total total) {
        totals.put(total, clock.nowNs() - ++calls);
    }
}
