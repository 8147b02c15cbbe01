package shaper.core.flow;

import shaper.core.bucket.Meter;
import shaper.core.packet.Packet;
import shaper.core.policy.Policy;
import shaper.core.rule.Scope;

/** The buckets that a flow is charged to, wherever their words are kept. */
public final class FlowBuckets {
    /** Enough for the rest of any datagram, in bytes or in parts of packets. */
    private static final long FRAGMENT_OVERDRAFT = 2L * Packet.MAX_DATAGRAM_BYTES;

    private final Flows flows;
    private final HostBuckets hostBuckets;

    FlowBuckets(Flows flows, HostBuckets hostBuckets) {
        this.flows = flows;
        this.hostBuckets = hostBuckets;
    }

    public long word(Meter meter, int flow) {
        long word;
        if (meter.isPerFlow()) {
            word = flows.word(flow, meter.unitIndex());
        } else if (meter.isPerHost()) {
            word = hostBuckets.word(hostBucket(meter, flow));
        } else {
            return meter.sharedWord();
        }
        return meter.isLeased() ? meter.withReserve(word, reserved(meter, flow)) : word;
    }

    private void setWord(Meter meter, int flow, long word) {
        if (meter.isPerFlow()) {
            flows.setWord(flow, meter.unitIndex(), word);
        } else if (meter.isPerHost()) {
            hostBuckets.setWord(hostBucket(meter, flow), word);
        } else {
            meter.setSharedWord(word);
        }
    }

    private int hostBucket(Meter meter, int flow) {
        return flows.hostBucket(flow, meter.unitIndex());
    }

    /** Whether two flows that both have this limit have the same bucket of it. */
    public boolean isShared(Meter meter, int flow, int other) {
        return switch (meter.scope()) {
            case PER_FLOW -> flow == other;
            case PER_HOST -> hostBucket(meter, flow) == hostBucket(meter, other);
            case TOTAL, MIN -> true;
        };
    }

    /** The bytes of a bucket that are out on lease. */
    public int reserved(Meter meter, int flow) {
        return switch (meter.scope()) {
            case PER_FLOW -> flows.reservedBytes(flow);
            case PER_HOST -> hostBuckets.reservedBytes(hostBucket(meter, flow));
            case TOTAL, MIN -> meter.sharedReserved();
        };
    }

    /** Charges bytes that may be sent later, and keeps the bucket from refilling in their place. */
    public void reserve(Meter meter, int flow, long bytes) {
        charge(meter, flow, bytes);
        addReserved(meter, flow, bytes);
    }

    /** Lets a bucket refill in place of reserved bytes, and gives back those of them that weren't sent. */
    public void unreserve(Meter meter, int flow, long bytes, long unsentBytes) {
        setWord(meter, flow, word(meter, flow) - unsentBytes);
        addReserved(meter, flow, -bytes);
    }

    private void addReserved(Meter meter, int flow, long bytes) {
        int sum = Math.toIntExact(reserved(meter, flow) + bytes);
        switch (meter.scope()) {
            case PER_FLOW -> flows.setReservedBytes(flow, sum);
            case PER_HOST -> hostBuckets.setReservedBytes(hostBucket(meter, flow), sum);
            case TOTAL, MIN -> meter.setSharedReserved(sum);
        }
    }

    public void charge(Meter meter, int flow, long cost) {
        setWord(meter, flow, meter.charged(word(meter, flow), cost));
    }

    public void charge(Meter[] meters, int flow, Packet packet, int segments) {
        for (Meter meter : meters) {
            charge(meter, flow, meter.cost(packet, segments));
        }
    }

    /** Whether all the limits that queue can pay for the whole packet now. */
    public boolean affordsWhole(Policy policy, int flow, Packet packet) {
        return affordable(policy.queueing, flow, packet, packet.segments(), 0) == packet.segments();
    }

    /**
     * How many of a packet's first so many segments the limits that drop their excess allow. They are asked as a packet
     * leaves, so what a queue drops costs them nothing. A datagram whose first fragment passed may finish on credit.
     */
    public int unpoliced(Policy policy, int flow, Packet packet, int segments) {
        if (policy.policing.length == 0) {
            return segments;
        }
        return affordable(
                policy.policing, flow, packet, segments, packet.followsFirstFragment() ? FRAGMENT_OVERDRAFT : 0);
    }

    private int affordable(Meter[] meters, int flow, Packet packet, int segments, long overdraft) {
        int affordable = segments;
        for (Meter meter : meters) {
            long word = word(meter, flow) - overdraft;
            if (meter.cost(packet, affordable) > meter.tokens(word)) {
                affordable = Math.min(affordable, affordablePart(meter, word, packet));
            }
        }
        return affordable;
    }

    /** A full bucket can always pay for the least that a packet can be cut to. */
    private static int affordablePart(Meter meter, long word, Packet packet) {
        return meter.shortfall(word, meter.cost(packet, packet.nearestCut(1))) > 0
                ? 0
                : packet.nearestCut(meter.tokens(word) / Math.max(meter.cost(packet, 1), 1));
    }

    /** Whether forgetting the flow would forget a debt, so that reconnecting would refill a bucket. */
    boolean holdsDebt(Policy policy, int flow) {
        for (Meter meter : policy.meters) {
            boolean goesWithFlow = meter.scope() == Scope.PER_FLOW
                    || (meter.scope() == Scope.PER_HOST && hostBuckets.hasOneUser(hostBucket(meter, flow)));
            if (goesWithFlow && meter.restNs(word(meter, flow)) > 0) {
                return true;
            }
        }
        return false;
    }
}
