package shaper.core.schedule;

import shaper.core.bucket.Allowance;
import shaper.core.bucket.Meter;
import shaper.core.flow.FlowBuckets;
import shaper.core.flow.FlowTracker;
import shaper.core.flow.Flows;
import shaper.core.packet.FlowKey;
import shaper.core.packet.Packet;
import shaper.core.policy.Policy;
import shaper.core.rule.Protocols;

/**
 * Limits on new connections. One that must wait books its turn and sleeps in its own flow's queue, so it holds up no
 * traffic that is already flowing.
 */
final class ConnectionGate {
    static final long REFUSED = -1;

    /** After this long, TCP sends its SYN again anyway. */
    private static final long MAX_WAIT_NS = 1_000_000_000;

    private final Flows flows;
    private final FlowBuckets buckets;

    ConnectionGate(FlowTracker tracker) {
        flows = tracker.flows;
        buckets = tracker.buckets;
    }

    /** Charges the packet if it opens a connection. Returns how long it must wait, or {@link #REFUSED}. */
    long admit(int flow, Policy policy, Packet packet, FlowKey key, long nowNs) {
        boolean isWaiting = flows.backlogBytes(flow) > 0;
        boolean isFirst = (flows.sentPackets(flow) == 0 && !isWaiting) || policy.overflowFlow() == flow;
        if (!(key.protocol() == Protocols.TCP ? packet.isSyn() : isFirst && key.isIp())) {
            return 0;
        }
        long waitNs = waitNs(policy.connections, flow);
        if (waitNs > (isWaiting ? 0 : MAX_WAIT_NS) || waitNs(policy.connectionPolicing, flow) > 0) {
            return REFUSED;
        }
        for (Meter meter : policy.connections) {
            buckets.charge(meter, flow, Allowance.PARTS);
        }
        if (waitNs > 0) {
            flows.setHeldUntilNs(flow, nowNs + waitNs);
        }
        return waitNs;
    }

    private long waitNs(Meter[] meters, int flow) {
        long waitNs = 0;
        for (Meter meter : meters) {
            waitNs = Math.max(waitNs, meter.waitNs(buckets.word(meter, flow), Allowance.PARTS));
        }
        return waitNs;
    }
}
