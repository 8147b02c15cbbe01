package shaper.core.engine;

import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shaper.core.bucket.EngineClock;
import shaper.core.flow.FlowTracker;
import shaper.core.match.RuleIndex;
import shaper.core.offload.LeaseTable;
import shaper.core.offload.Leases;
import shaper.core.packet.Datagrams;
import shaper.core.packet.PacketPool;
import shaper.core.policy.RuleAccount;
import shaper.core.queue.TimingWheel;
import shaper.core.schedule.DropCause;
import shaper.core.schedule.Ledger;
import shaper.core.schedule.Scheduler;
import shaper.core.schedule.Sink;
import shaper.core.table.Memory;

/**
 * Shapes one direction of one interface. Its owner reads frames into {@link #buffer}, tells it the time, and runs it
 * again when it asks. It belongs to one thread, but for the reports.
 *
 * <p>Times are from any clock that is positive and never goes back.
 */
public final class Engine {
    public static final int RECEIVE_BYTES = PacketPool.RECEIVE_BYTES;
    public static final long NEVER = TimingWheel.NEVER;

    /** Buckets hold at least a millisecond, so sleeping this long loses nothing and saves many wake-ups. */
    public static final long MIN_SLEEP_NS = 200_000;

    /** After a stall this long, traffic has long been going round the daemon, and what waited is out of date. */
    private static final long STALL_NS = 500_000_000;

    /** How long after a stall the ring may still hold packets from before it. */
    private static final long RING_DRAIN_NS = 50_000_000;

    private final EngineConfig config;
    private final EngineClock clock = new EngineClock();
    private final PacketPool pool;
    private final FlowTracker tracker;
    private final Leases leases;
    private final Scheduler scheduler;
    private final Batch batch;

    private long dueNs = NEVER;
    private long resumedNs;

    /** An engine that all matched traffic passes through. */
    public Engine(EngineConfig config, Memory memory, Sink sink) {
        this(config, memory, sink, null);
    }

    /** An engine that, given a table, leases bytes to the kernel for busy flows that need no slowing. */
    public Engine(EngineConfig config, Memory memory, Sink sink, @Nullable LeaseTable leaseTable) {
        this.config = config;
        pool = new PacketPool(memory, config.largePacketSlots(), config.addedBytes());
        tracker = new FlowTracker(config.direction(), clock, memory, config.maxFlows(), config.seed());
        Datagrams datagrams = new Datagrams(memory, config.seed());
        leases = new Leases(leaseTable, tracker, clock);
        scheduler = new Scheduler(clock, tracker, datagrams, pool, leases, memory, sink);
        batch = new Batch(pool, tracker.flows, datagrams, scheduler);
    }

    /** The one buffer that all packets live in. */
    public ByteBuffer buffer() {
        return pool.buffer();
    }

    /** Where to read the next frame to, virtio header first. There is room for {@link #RECEIVE_BYTES}. */
    public int receiveOffset() {
        return pool.receiveOffset();
    }

    /** Takes in the frame that was read. If this returns false the batch is full, and {@link #run} must come next. */
    public boolean received(int length) {
        return batch.add(length);
    }

    /**
     * Handles the batch and does a bounded part of what is due.
     *
     * @param waitingSinceNs when the batch's oldest frame began to wait for the daemon, or {@code nowNs} if unknown
     * @return when to run again even if no frame comes, which may be at once, or {@link #NEVER}
     */
    public long run(long nowNs, long waitingSinceNs) {
        long wantedNs = batch.isEmpty() ? dueNs : Math.min(dueNs, waitingSinceNs);
        long lateNs = Math.max(nowNs - Math.max(wantedNs, clock.nowNs()), 0);
        clock.advance(nowNs, lateNs);
        leases.maintain();
        if (lateNs > STALL_NS) {
            resumedNs = nowNs;
            scheduler.markAllStale();
        }
        if (resumedNs - waitingSinceNs > STALL_NS && nowNs - resumedNs < RING_DRAIN_NS) {
            batch.refuse(DropCause.STALE);
        } else {
            batch.admit(nowNs);
        }
        dueNs = scheduler.release();
        if (dueNs <= nowNs) {
            return nowNs;
        }
        long choresNs = Math.min(tracker.reapIdle(), leases.nextTopUpNs());
        return Math.max(Math.min(dueNs, choresNs), nowNs + MIN_SLEEP_NS);
    }

    /** About how many bytes have left its queues, as opposed to passing at once. */
    public long releasedBytes() {
        return scheduler.ledger().releasedBytes();
    }

    public boolean hasQueued() {
        return scheduler.ledger().queued() > 0;
    }

    /** Puts new rules in force for every later packet. Run the engine afterwards, until it {@link #isSettled}. */
    public void install(RuleIndex<RuleAccount> rules) {
        scheduler.install(rules);
        leases.rulesChanged();
    }

    /**
     * Whether every packet that was waiting at the last {@link #install} has come under the new rules, and has left if none of
     * them matches it. Only then may the kernel pass that traffic itself.
     */
    public boolean isSettled() {
        return scheduler.isSettled();
    }

    /** Sends the batch and everything that waits, each flow in order, whatever the limits. */
    public void flush(long nowNs) {
        clock.advance(nowNs, 0);
        leases.maintain();
        batch.admit(nowNs);
        scheduler.flush();
        dueNs = NEVER;
    }

    /** Has the rules no longer count this engine's flows. Call it once the engine will never run again. */
    public void retire() {
        tracker.policies.retire();
    }

    /** Any thread may call this. The figures are read without holding up the engine, so they may be a batch apart. */
    public EngineCounters counters() {
        Ledger ledger = scheduler.ledger();
        Map<DropCause, Long> dropped = new EnumMap<>(DropCause.class);
        for (DropCause cause : DropCause.values()) {
            dropped.put(cause, ledger.dropped(cause));
        }
        return new EngineCounters(
                ledger.received(),
                ledger.sent(),
                ledger.queued(),
                dropped,
                tracker.flows.size(),
                config.maxFlows(),
                tracker.overflowedPackets(),
                leases.passedInKernel(),
                clock.totalLateNs());
    }

    /** The busiest flows that some rule matches, busiest first. Any thread may call this while the memory lasts. */
    public List<FlowReport> busiestFlows(long nowNs, FlowFilter filter, int top) {
        return BusiestFlows.of(tracker, nowNs, filter, top);
    }
}
