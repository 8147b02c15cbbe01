package shaper.core.flow;

import shaper.core.bucket.Refill;
import shaper.core.table.KeyedTable;
import shaper.core.table.Memory;

/**
 * A record of three cache lines for each flow. A packet that needn't wait touches only the first two.
 *
 * <pre>
 *    0 | key (40) | policy | generation | window | backlog | byte bucket (8) |
 *   64 | packet bucket (8) | bytes in this window (8), the last (8), all earlier (8) | packets (8) |
 *      | host buckets (12) | host | dropped | delay |
 *  128 | links (24) | head | tail | held until (8) | CoDel (20) | bytes on lease |
 * </pre>
 */
public final class Flows extends KeyedTable {
    public static final int LINKS = 128;

    /** The offset of 20 bytes that are CoDel's to lay out. */
    public static final int CODEL = 168;

    /** Rates and idleness are measured in windows of about half a second. */
    private static final int WINDOW_SHIFT = 29;

    private static final int POLICY = 40;
    private static final int GENERATION = 44;
    private static final int WINDOW = 48;
    private static final int BACKLOG_BYTES = 52;
    private static final int BUCKETS = 56;
    private static final int WINDOW_BYTES = 72;
    private static final int LAST_WINDOW_BYTES = 80;
    private static final int EARLIER_BYTES = 88;
    private static final int PACKETS = 96;
    private static final int HOST_BUCKETS = 104;
    private static final int HOST = 116;
    private static final int DROPPED = 120;
    private static final int DELAY_US = 124;
    private static final int HEAD = 152;
    private static final int TAIL = 156;
    private static final int HELD_UNTIL_NS = 160;
    private static final int RESERVED_BYTES = 188;
    private static final int RECORD_BYTES = 192;

    Flows(Memory memory, int capacity, long seed) {
        super(memory, RECORD_BYTES, capacity, seed);
    }

    /** Reads the lines that a packet needs, so that a batch's cache misses overlap. */
    public long prefetchRecord(int flow, boolean mayWait) {
        return getLong(flow, 0) + getLong(flow, WINDOW_BYTES) + getLong(flow, mayWait ? LINKS : 0);
    }

    /** None if the record is free. */
    int policyId(int flow) {
        return getInt(flow, POLICY);
    }

    void setPolicyId(int flow, int id) {
        putInt(flow, POLICY, id);
    }

    int generation(int flow) {
        return getInt(flow, GENERATION);
    }

    void setGeneration(int flow, int generation) {
        putInt(flow, GENERATION, generation);
    }

    long word(int flow, int unitIndex) {
        return getLong(flow, BUCKETS + unitIndex * Long.BYTES);
    }

    void setWord(int flow, int unitIndex, long word) {
        putLong(flow, BUCKETS + unitIndex * Long.BYTES, word);
    }

    int reservedBytes(int flow) {
        return getInt(flow, RESERVED_BYTES);
    }

    void setReservedBytes(int flow, int bytes) {
        putInt(flow, RESERVED_BYTES, bytes);
    }

    int hostBucket(int flow, int unitIndex) {
        return getInt(flow, HOST_BUCKETS + unitIndex * Integer.BYTES);
    }

    void setHostBucket(int flow, int unitIndex, int bucket) {
        putInt(flow, HOST_BUCKETS + unitIndex * Integer.BYTES, bucket);
    }

    /** The flow's record in {@link Hosts}. It has none until it first waits. */
    public int host(int flow) {
        return getInt(flow, HOST);
    }

    void setHost(int flow, int host) {
        putInt(flow, HOST, host);
    }

    public int backlogBytes(int flow) {
        return getInt(flow, BACKLOG_BYTES);
    }

    public void addBacklog(int flow, int bytes) {
        addInt(flow, BACKLOG_BYTES, bytes);
    }

    /** The pool slot of the oldest waiting packet. */
    public int head(int flow) {
        return getInt(flow, HEAD);
    }

    public void setHead(int flow, int slot) {
        putInt(flow, HEAD, slot);
    }

    public int tail(int flow) {
        return getInt(flow, TAIL);
    }

    public void setTail(int flow, int slot) {
        putInt(flow, TAIL, slot);
    }

    /** Until when a connection limit keeps the flow from starting. */
    public long heldUntilNs(int flow) {
        return getLong(flow, HELD_UNTIL_NS);
    }

    public void setHeldUntilNs(int flow, long ns) {
        putLong(flow, HELD_UNTIL_NS, ns);
    }

    /** Notes that the flow is in use. */
    public void touch(int flow, long nowNs) {
        int windowsPassed = windowsSince(flow, nowNs);
        if (windowsPassed != 0) {
            putLong(flow, LAST_WINDOW_BYTES, windowsPassed == 1 ? getLong(flow, WINDOW_BYTES) : 0);
            addLong(flow, EARLIER_BYTES, getLong(flow, WINDOW_BYTES));
            putLong(flow, WINDOW_BYTES, 0);
            addInt(flow, WINDOW, windowsPassed);
        }
    }

    /** At least how long the flow has been out of use. */
    long idleNs(int flow, long nowNs) {
        return (windowsSince(flow, nowNs) - 1L) << WINDOW_SHIFT;
    }

    public void countSent(int flow, long bytes, long packets, long delayNs, long nowNs) {
        touch(flow, nowNs);
        addLong(flow, WINDOW_BYTES, bytes);
        addLong(flow, PACKETS, packets);
        int averageUs = getInt(flow, DELAY_US);
        putInt(flow, DELAY_US, averageUs + (((int) Math.min(delayNs / 1000, Integer.MAX_VALUE) - averageUs) >> 3));
    }

    public void countDropped(int flow, int packets) {
        addInt(flow, DROPPED, packets);
    }

    public long sentBytes(int flow) {
        return getLong(flow, EARLIER_BYTES) + getLong(flow, WINDOW_BYTES);
    }

    public long sentPackets(int flow) {
        return getLong(flow, PACKETS);
    }

    public long droppedPackets(int flow) {
        return Integer.toUnsignedLong(getInt(flow, DROPPED));
    }

    public long delayNs(int flow) {
        return getInt(flow, DELAY_US) * 1000L;
    }

    /** The rate over the last whole window and this one so far. */
    public long bytesPerSecond(int flow, long nowNs) {
        int windowsPassed = windowsSince(flow, nowNs);
        long bytes = (windowsPassed <= 1 ? getLong(flow, WINDOW_BYTES) : 0)
                + (windowsPassed <= 0 ? getLong(flow, LAST_WINDOW_BYTES) : 0);
        long windowNs = 1L << WINDOW_SHIFT;
        // A reader on another thread can find that the engine has since begun the next window.
        long spanNs = windowNs + (windowsPassed < 0 ? 0 : nowNs & (windowNs - 1));
        return Math.round((double) bytes * Refill.SECOND_NS / spanNs);
    }

    private int windowsSince(int flow, long nowNs) {
        return (int) (nowNs >> WINDOW_SHIFT) - getInt(flow, WINDOW);
    }
}
