package shaper.core.offload;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import shaper.core.bucket.EngineClock;
import shaper.core.bucket.Meter;
import shaper.core.flow.FlowBuckets;
import shaper.core.flow.FlowTracker;
import shaper.core.packet.FlowKey;
import shaper.core.packet.Packet;
import shaper.core.policy.Policy;
import shaper.core.queue.TimingWheel;

/**
 * Decides which flows hold a lease. A busy flow gets one while it is well under all its limits, has it topped up ahead
 * of time, and loses it as soon as anything has to wait for one of its buckets.
 */
public final class Leases {
    /** Of a bucket's depth, in eighths: the most that may be out on lease, and what a top-up leaves for other packets. */
    private static final int LEASED_EIGHTHS = 5;

    private static final int SPARE_EIGHTHS = 1;

    /** A top-up comes when about a third is spent, which the rest of the depth has had time to earn up to this load. */
    private static final int TOP_UPS_IN_A_LEASE = 3;

    private static final double MAX_LOAD = 0.75;

    /** A lease is of no use unless it holds this many of the flow's packets, or a couple of the largest. */
    private static final long MIN_PACKETS = 32;

    private static final long MIN_BYTES = 2L * Packet.MAX_DATAGRAM_BYTES;

    /** Sixteen of these fit the 32 bits in which a bucket counts them. */
    private static final long MAX_BYTES = 64 << 20;

    private static final long MIN_PERIOD_NS = 200_000;
    private static final long MAX_PERIOD_NS = 10_000_000;

    /** A lease ends when its flow sends fewer packets than this between two reviews. */
    private static final int MIN_PACKETS_IN_A_REVIEW = 50;

    private static final long REVIEW_NS = 100_000_000;

    private final FlowTracker tracker;
    private final FlowBuckets buckets;
    private final EngineClock clock;
    private final Lease[] leases;
    private final long[] reviewedPackets;
    private final BusyFlows busyFlows = new BusyFlows();
    private int slotsInUse;
    private long periodNs = MIN_PERIOD_NS;
    private long lastTopUpNs;
    private long nextTopUpNs = TimingWheel.NEVER;
    private long nextReviewNs;

    /** With no table, there are no leases. */
    public Leases(@Nullable LeaseTable table, FlowTracker tracker, EngineClock clock) {
        this.tracker = tracker;
        this.buckets = tracker.buckets;
        this.clock = clock;
        leases = new Lease[table == null ? 0 : LeaseTable.SLOTS];
        reviewedPackets = new long[leases.length];
        for (int slot = 0; table != null && slot < leases.length; slot++) {
            leases[slot] = new Lease(table, slot, tracker);
        }
    }

    /** Notes a packet that passed at once, and gives its flow a lease if that has earned one. */
    public void passed(int flow, Policy policy, FlowKey key, int packetBytes) {
        if (busyFlows.passed(flow, clock.nowNs()) && key.hasPorts() && deservesLease(flow, policy, packetBytes)) {
            open(flow, policy, key);
        }
    }

    /** Takes back the leases on any bucket that this packet would otherwise find short. */
    public void makeWay(int flow, Policy policy, Packet packet) {
        if (slotsInUse == 0) {
            return;
        }
        if (packet.isFragment()) {
            withdraw(flow); // The kernel can't match fragments, so the flow's other packets would overtake them.
        }
        for (Meter meter : policy.traffic) {
            if (meter.isLeased() && meter.cost(packet, packet.segments()) > meter.tokens(buckets.word(meter, flow))) {
                for (Lease lease : leases) {
                    if (lease.drawsOn(meter, flow)) {
                        takeBack(lease);
                    }
                }
            }
        }
    }

    /** Takes back any lease of a flow whose packets must come through the daemon. */
    public void withdraw(int flow) {
        busyFlows.forget(flow);
        Lease lease = slotsInUse == 0 ? null : leaseOf(flow);
        if (lease != null) {
            takeBack(lease);
        }
    }

    /** Has the next {@link #maintain} look at every lease, as it must before any packet meets new rules. */
    public void rulesChanged() {
        nextTopUpNs = Math.min(nextTopUpNs, slotsInUse == 0 ? TimingWheel.NEVER : 0);
    }

    public long nextTopUpNs() {
        return nextTopUpNs;
    }

    /** Counts what the kernel has passed, and tops up or ends each lease, if it is time to. */
    public void maintain() {
        long nowNs = clock.nowNs();
        if (nowNs < nextTopUpNs) {
            return;
        }
        boolean isReview = nowNs >= nextReviewNs;
        periodNs = Math.min(periodNs + periodNs / 8, MAX_PERIOD_NS);
        for (int slot = 0; slot < leases.length; slot++) {
            if (leases[slot].isOpen()) {
                renew(slot, isReview);
            } else if (!leases[slot].isFree()) {
                leases[slot].free(nowNs);
                slotsInUse--;
            }
        }
        nextReviewNs = isReview ? nowNs + REVIEW_NS : nextReviewNs;
        lastTopUpNs = nowNs;
        nextTopUpNs = slotsInUse == 0 ? TimingWheel.NEVER : nowNs + periodNs;
    }

    /** Packets that the kernel has passed, by segment. */
    public long passedInKernel() {
        return Arrays.stream(leases).mapToLong(Lease::seenPackets).sum();
    }

    private void renew(int slot, boolean isReview) {
        Lease lease = leases[slot];
        long spentBytes = lease.collect(clock.nowNs());
        long packets = tracker.flows.sentPackets(lease.flow());
        boolean isQuiet = isReview && packets - reviewedPackets[slot] < MIN_PACKETS_IN_A_REVIEW;
        reviewedPackets[slot] = isReview ? packets : reviewedPackets[slot];
        long spareBytes = spareBytes(lease.flow(), lease.policy());
        if (isQuiet || spareBytes < 0 || !lease.policy().path.isClear() || tracker.isOutdated(lease.flow())) {
            takeBack(lease);
            return;
        }
        long sizeBytes = sizeBytes(lease.flow(), lease.policy(), 0);
        lease.extend(Math.clamp(sizeBytes - lease.outstandingBytes(), 0, spareBytes));
        double lastsNs = (double) (clock.nowNs() - lastTopUpNs) * sizeBytes / Math.max(spentBytes, 1);
        periodNs = Math.clamp((long) (lastsNs / TOP_UPS_IN_A_LEASE), MIN_PERIOD_NS, periodNs);
    }

    private boolean deservesLease(int flow, Policy policy, int packetBytes) {
        if (!policy.countsOnlyFrames || policy.overflowFlow() == flow || leaseOf(flow) != null) {
            return false;
        }
        // A full table reuses the records of one-packet flows, so that many of them can look like one busy flow.
        if (tracker.flows.sentPackets(flow) < MIN_PACKETS) {
            return false;
        }
        long bytesPerSecond = tracker.flows.bytesPerSecond(flow, clock.nowNs());
        for (Meter meter : policy.traffic) {
            if (bytesPerSecond > MAX_LOAD * meter.perSecond()) {
                return false;
            }
        }
        return sizeBytes(flow, policy, 1) >= Math.min(MIN_PACKETS * packetBytes, MIN_BYTES)
                && spareBytes(flow, policy) >= 0;
    }

    private void open(int flow, Policy policy, FlowKey key) {
        for (int slot = 0; slot < leases.length; slot++) {
            if (leases[slot].isFree()) {
                leases[slot].open(flow, policy, key);
                leases[slot].extend(Math.min(sizeBytes(flow, policy, 0), spareBytes(flow, policy)));
                reviewedPackets[slot] = 0;
                slotsInUse++;
                periodNs = MIN_PERIOD_NS;
                nextTopUpNs = Math.min(nextTopUpNs, clock.nowNs() + periodNs);
                return;
            }
        }
    }

    /** A flow's equal part of what its buckets may have out on lease, with so many more leases than there are. */
    private long sizeBytes(int flow, Policy policy, int newLeases) {
        long bytes = MAX_BYTES;
        for (Meter meter : policy.traffic) {
            int sharers = newLeases;
            for (Lease lease : leases) {
                sharers += lease.drawsOn(meter, flow) ? 1 : 0;
            }
            bytes = Math.min(bytes, leasableBytes(meter) / sharers);
        }
        return bytes;
    }

    /** What all of a flow's buckets can spare now. It is negative if other traffic has drawn one of them down. */
    private long spareBytes(int flow, Policy policy) {
        long bytes = MAX_BYTES;
        for (Meter meter : policy.traffic) {
            long keptBytes = meter.depth() / 8 * SPARE_EIGHTHS;
            bytes = Math.min(bytes, meter.tokens(buckets.word(meter, flow)) - keptBytes);
            bytes = Math.min(bytes, leasableBytes(meter) - buckets.reserved(meter, flow));
        }
        return bytes;
    }

    /** A bucket must still be able to fill with a piece for a flow that waits elsewhere. */
    private static long leasableBytes(Meter meter) {
        return Math.min(meter.depth() / 8 * LEASED_EIGHTHS, meter.depth() - meter.piece());
    }

    private @Nullable Lease leaseOf(int flow) {
        for (Lease lease : leases) {
            if (lease.isOpen() && lease.flow() == flow) {
                return lease;
            }
        }
        return null;
    }

    private void takeBack(Lease lease) {
        busyFlows.forget(lease.flow());
        lease.takeBack(clock.nowNs());
    }
}
