package shaper.core.schedule;

import org.jspecify.annotations.Nullable;
import shaper.core.bucket.Allowance;
import shaper.core.bucket.Meter;
import shaper.core.flow.FlowTracker;
import shaper.core.flow.Flows;
import shaper.core.flow.Hosts;
import shaper.core.packet.Packet;
import shaper.core.packet.PacketPool;
import shaper.core.policy.Policy;
import shaper.core.policy.Seat;
import shaper.core.policy.Total;
import shaper.core.rule.Priority;
import shaper.core.rule.Unit;

/**
 * Whether a packet may wait. CoDel can't see a flood of one-packet flows, so every limit also caps its backlog at a
 * quarter of a second. Past a cap, only those that hold more than an equal part of it are turned away, so a flood hurts
 * its sender alone, and nothing has to search for the largest queue. Lower priorities don't count against a packet:
 * they may be starved, and then their backlog never drains.
 */
final class QueueCaps {
    private static final int CAPS_IN_A_SECOND = 4;

    /** Room for TCP's first window, however low the rate. */
    private static final int MIN_CAP_BYTES = 16 * Packet.FRAME_BYTES;

    /** How many times its allowance a host may hold for the sake of its small flows: new ones, and the others. */
    private static final int NEW_FLOW_MARGIN = 2;

    private static final int OLD_FLOW_MARGIN = 3;

    /** Past this many times a total's cap, the new hosts are likely forged, and only those already sending get in. */
    private static final int NEW_HOST_MARGIN = 4;

    private final FlowTracker tracker;
    private final Flows flows;
    private final Hosts hosts;
    private final PacketPool pool;
    private final Backlog backlog;

    QueueCaps(FlowTracker tracker, PacketPool pool, Backlog backlog) {
        this.tracker = tracker;
        this.flows = tracker.flows;
        this.hosts = tracker.hosts;
        this.pool = pool;
        this.backlog = backlog;
    }

    /** Why the packet can't wait, or null if it can. */
    @Nullable
    DropCause refusal(int flow, Policy policy, Packet packet) {
        // A datagram whose first fragment got in may finish.
        int graceBytes = packet.followsFirstFragment() ? 2 * Packet.MAX_DATAGRAM_BYTES : 0;
        int flowBytes = flows.backlogBytes(flow) - graceBytes;
        if (flowBytes >= capBytes(policy.queueing, packet) || !hostHasRoom(flow, policy, packet, graceBytes)) {
            return DropCause.QUEUE_FULL;
        }
        return poolHasRoom(policy, packet, flowBytes) ? null : DropCause.NO_BUFFER;
    }

    /** The most that may wait for the tightest of these limits, in packets like this one. */
    static long capBytes(Meter[] meters, Packet packet) {
        long bytes = Integer.MAX_VALUE;
        for (Meter meter : meters) {
            bytes = Math.min(bytes, capBytes(meter, packet));
        }
        return bytes;
    }

    private static long capBytes(Meter meter, Packet packet) {
        long units = meter.perSecond() / CAPS_IN_A_SECOND;
        return Math.max(
                meter.unit() == Unit.BYTES ? units : units / Allowance.PARTS * packet.frameBytes(1), MIN_CAP_BYTES);
    }

    private boolean hostHasRoom(int flow, Policy policy, Packet packet, int graceBytes) {
        int host = tracker.hostOf(flow, policy);
        int hostBytes = hosts.backlogBytes(host) - graceBytes;
        boolean isNew = flows.sentPackets(flow) == 0;
        Priority priority = policy.path.priority();
        long allowanceBytes = capBytes(policy.hostQueueing, packet);
        for (Seat seat : policy.path.seats()) {
            Total total = seat.total();
            Meter meter = total.meter();
            long capBytes = meter == null ? Integer.MAX_VALUE : capBytes(meter, packet);
            if (total.backlogBytes(priority) >= capBytes) {
                boolean hasOwnRoom = seat.isGuaranteed() && policy.backlogBytes() < MIN_CAP_BYTES;
                if (isNew && !hasOwnRoom && total.backlogBytes(priority) - graceBytes >= NEW_HOST_MARGIN * capBytes) {
                    return false;
                }
                allowanceBytes = Math.min(allowanceBytes, capBytes / total.backloggedHosts(priority));
            }
        }
        return hostBytes <= allowanceBytes
                || (hostBytes < (isNew ? NEW_FLOW_MARGIN : OLD_FLOW_MARGIN) * allowanceBytes
                        && flows.backlogBytes(flow) - graceBytes <= allowanceBytes / hosts.backloggedFlows(host));
    }

    /** The rules that hold the most may fill half of the pool, or three quarters with flows that hold nothing yet. */
    private boolean poolHasRoom(Policy policy, Packet packet, int flowBytes) {
        int size = PacketPool.sizeFor(packet.length());
        int quarters = !backlog.isHeavy(policy) ? 4 : flowBytes <= 0 ? 3 : 2;
        return pool.used(size) < pool.capacity(size) / 4 * quarters;
    }
}
