package shaper.core.offload;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import shaper.core.bucket.Meter;
import shaper.core.flow.FlowBuckets;
import shaper.core.flow.FlowTracker;
import shaper.core.packet.FlowKey;
import shaper.core.policy.Policy;
import shaper.core.policy.RuleState;

/**
 * The accounts of one slot. Bytes are charged to all the flow's buckets before the kernel may spend them, and they stay
 * reserved there until they are seen to be spent. A bucket's tokens and its reserved bytes never add up to more than its
 * depth, so its guarantee holds whenever the kernel spends them.
 */
final class Lease {
    private final LeaseTable table;
    private final int slot;
    private final FlowTracker tracker;
    private final FlowBuckets buckets;

    /** Null while the slot is free. It outlasts {@link #takeBack} by one collection, for a packet that was passing. */
    private @Nullable Policy policy;

    private int flow;
    private boolean open;
    private long outstandingBytes;
    private long seenBytes;
    private long seenPackets;

    Lease(LeaseTable table, int slot, FlowTracker tracker) {
        this.table = table;
        this.slot = slot;
        this.tracker = tracker;
        this.buckets = tracker.buckets;
    }

    boolean isFree() {
        return policy == null;
    }

    boolean isOpen() {
        return open;
    }

    int flow() {
        return flow;
    }

    Policy policy() {
        return requireNonNull(policy);
    }

    long seenPackets() {
        return seenPackets;
    }

    /** Whether this is open and draws on the bucket that another flow has at this meter. */
    boolean drawsOn(Meter meter, int otherFlow) {
        return open && policy().has(meter) && buckets.isShared(meter, flow, otherFlow);
    }

    void open(int leasedFlow, Policy itsPolicy, FlowKey key) {
        flow = leasedFlow;
        policy = itsPolicy;
        open = true;
        for (Meter meter : itsPolicy.traffic) {
            meter.countLeases(1);
        }
        table.open(slot, key);
    }

    /** Counts what the kernel has spent since the last time, and returns those bytes. */
    long collect(long nowNs) {
        long bytes = table.spentBytes(slot) - seenBytes;
        long packets = table.spentPackets(slot) - seenPackets;
        seenBytes += bytes;
        seenPackets += packets;
        for (RuleState rule : policy().rules) {
            rule.countPassedInKernel(bytes, packets);
        }
        // Once the lease is taken back, the flow may be gone or under other rules.
        if (bytes > 0 && policy().equals(tracker.findPolicy(flow))) {
            long prepaidBytes = Math.min(bytes, outstandingBytes);
            outstandingBytes -= prepaidBytes;
            for (Meter meter : policy().traffic) {
                buckets.unreserve(meter, flow, prepaidBytes, 0);
                buckets.charge(meter, flow, bytes - prepaidBytes);
            }
            tracker.flows.countSent(flow, bytes, packets, 0, nowNs);
        }
        return bytes;
    }

    long outstandingBytes() {
        return outstandingBytes;
    }

    void extend(long bytes) {
        for (Meter meter : policy().traffic) {
            buckets.reserve(meter, flow, bytes);
        }
        outstandingBytes += bytes;
        table.setCeiling(slot, seenBytes + outstandingBytes);
    }

    /** Ends the lease and returns what wasn't spent to the buckets. */
    void takeBack(long nowNs) {
        table.close(slot);
        collect(nowNs);
        for (Meter meter : policy().traffic) {
            buckets.unreserve(meter, flow, outstandingBytes, outstandingBytes);
            meter.countLeases(-1);
        }
        outstandingBytes = 0;
        open = false;
    }

    void free(long nowNs) {
        collect(nowNs);
        policy = null;
    }
}
