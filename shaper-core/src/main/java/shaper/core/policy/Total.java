package shaper.core.policy;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shaper.core.bucket.Meter;
import shaper.core.queue.MinHeap;
import shaper.core.rule.Priority;

/**
 * The paths that wait for one total's bucket. It serves guarantees that are owed, then priorities, then fair shares.
 * As a heap item, its key is when it next needs the scheduler.
 */
public final class Total extends MinHeap.Item {
    static final int PRIORITIES = Priority.values().length;

    private final @Nullable Meter meter;
    final Line line = new Line();

    /** Reserves with a path waiting, by when they are owed. A key can be too early, so it is checked before use. */
    final MinHeap<Reserve> waitingReserves = new MinHeap<>();

    private final Map<Meter, Reserve> reserves = new HashMap<>();

    int waitingPaths;

    /** For each priority, what waits with that one or a higher. */
    private final long[] backlogBytes = new long[PRIORITIES];

    private final int[] backloggedHosts = new int[PRIORITIES];

    /** With no meter, this is where paths that have no total pass. */
    Total(@Nullable Meter meter) {
        this.meter = meter;
    }

    public @Nullable Meter meter() {
        return meter;
    }

    public boolean isIdle() {
        return waitingPaths == 0;
    }

    /** What waits that traffic of this priority can't overtake. */
    public long backlogBytes(Priority priority) {
        return backlogBytes[priority.ordinal()];
    }

    public int backloggedHosts(Priority priority) {
        return backloggedHosts[priority.ordinal()];
    }

    void addBacklog(Priority priority, long bytes, int hosts) {
        for (int rank = priority.ordinal(); rank < PRIORITIES; rank++) {
            backlogBytes[rank] += bytes;
            backloggedHosts[rank] += hosts;
        }
    }

    /** Whose turn it is. */
    public @Nullable Seat next(long nowNs) {
        Reserve reserve = waitingReserves.first();
        while (reserve != null && reserve.key() <= nowNs) {
            long owedFromNs = reserve.owedFromNs(nowNs);
            if (owedFromNs <= nowNs) {
                return reserve.line.first();
            }
            waitingReserves.put(reserve, owedFromNs);
            reserve = waitingReserves.first();
        }
        return line.first();
    }

    Reserve acquire(Meter guarantee) {
        Reserve reserve = reserves.computeIfAbsent(guarantee, Reserve::new);
        reserve.seats++;
        return reserve;
    }

    void release(Reserve reserve) {
        if (--reserve.seats == 0) {
            reserves.remove(reserve.guarantee);
        }
    }
}
