package shaper.linux.bpf;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import shaper.core.offload.LeaseTable;

/**
 * What the divert program and the daemon tell each other about one TAP's ring: the heartbeat, how many packets are in
 * it and since when, and whether more may enter.
 *
 * <p>The program counts the packets that it sends, and the daemon those that it has dealt with. The difference can be
 * off, because the kernel may drop a packet on the way or cut it into several, so the reader corrects it whenever a
 * read says otherwise. Times are those of {@link System#nanoTime}.
 */
public final class Ring {
    public static final int PACKETS = Layout.RING_PACKETS;
    /** Bytes of the VLAN tag that the divert program adds to every frame. */
    public static final int CARRIER_BYTES = 4;

    private static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();

    private final MemorySegment lane;
    private final long clockAheadNs;
    private long finished;
    private long nextRefill;
    private long lastEnteredNs = Long.MIN_VALUE;

    Ring(MemorySegment lane, int tapIndex) throws IOException {
        this.lane = lane;
        clockAheadNs = KernelClock.processAheadNs();
        set(Layout.LANE_TAP_IFINDEX, tapIndex);
        open(FilterId.LIVE);
        finish(0);
    }

    /** The heartbeat: after this time packets bypass the daemon. */
    public void divertUntil(long deadlineNs) {
        set(Layout.LANE_DEADLINE_NS, deadlineNs - clockAheadNs);
    }

    /** Ends the heartbeat now. */
    public void bypass() {
        set(Layout.LANE_DEADLINE_NS, 0);
    }

    /** Packets that have been sent to the TAP and not yet finished. For the reading thread. */
    public int backlog() {
        return (int) (get(Layout.LANE_ENTERED) - finished);
    }

    /** When the next packet to be read entered the ring. For the reading thread. */
    public long oldestEnteredNs() {
        long oldest = Math.min(finished, get(Layout.LANE_ENTERED) - 1);
        long stampNs = get(stampOf(oldest)) + clockAheadNs;
        // Two processors can stamp one place at once, which leaves an old stamp in the next.
        lastEnteredNs = Math.max(lastEnteredNs, stampNs);
        return lastEnteredNs;
    }

    /** Says that this much of the backlog has been sent on, queued or found missing. For the reading thread. */
    public void finish(int packets) {
        finished += packets;
        set(Layout.LANE_FINISHED, finished);
        // One refill for each turn of the ring, so that a flood of look-alikes can't shut other traffic out.
        if (finished >= nextRefill) {
            nextRefill = finished + Layout.RING_SHARED;
            for (long reserve = 0; reserve < Layout.RESERVES; reserve++) {
                set(Layout.LANE_RESERVES + reserve * Long.BYTES, Layout.RING_RESERVE);
            }
        }
    }

    /** The leases by which flows go round this ring. Call it once, for the reading thread. */
    public LeaseTable leases() {
        return new KernelLeases(lane);
    }

    /** Diverts what the filter matches. */
    public void open(FilterId filter) {
        set(gate(filter), Layout.OPEN);
    }

    /** Diverts what the filter matches only until the ring is next empty. */
    public void drain(FilterId filter) {
        set(gate(filter), Layout.DRAINING);
    }

    /** Whether the ring has been empty since {@link #drain}, as far as can be told. */
    public boolean isDrained(FilterId filter) {
        return get(gate(filter)) == Layout.SHUT || get(Layout.LANE_FINISHED) == get(Layout.LANE_ENTERED);
    }

    /** Stops diverting what the filter matches. */
    public void shut(FilterId filter) {
        set(gate(filter), Layout.SHUT);
    }

    /** Packets that a rule may have matched, and that passed unshaped because the heartbeat was late. */
    public long bypassed() {
        return get(Layout.LANE_BYPASSED);
    }

    /** Packets dropped because the ring was full. */
    public long overloaded() {
        return get(Layout.LANE_OVERLOADED);
    }

    /** Where the time is kept at which the packet with this number entered. */
    static long stampOf(long packet) {
        return Layout.LANE_ENTERED_NS + (packet & (PACKETS - 1)) * Long.BYTES;
    }

    private static long gate(FilterId filter) {
        return Layout.LANE_GATES + (long) filter.index * Long.BYTES;
    }

    private long get(long offset) {
        return (long) WORD.getAcquire(lane, offset);
    }

    private void set(long offset, long value) {
        WORD.setRelease(lane, offset, value);
    }
}
