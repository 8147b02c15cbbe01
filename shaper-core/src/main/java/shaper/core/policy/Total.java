package shaper.core.policy;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shaper.core.bucket.Meter;
import shaper.core.queue.MinHeap;

/**
 * The paths that wait for one total's bucket. It serves guarantees that are owed, then priorities, then fair shares.
 * As a heap item, its key is when it next needs the scheduler.
 */
public final class Total extends MinHeap.Item {
    private final @Nullable Meter meter;
    final Line line = new Line();

    /** Reserves with a path waiting, by when they are owed. A key can be too early, so it is checked before use. */
    final MinHeap<Reserve> waitingReserves = new MinHeap<>();

    private final Map<Meter, Reserve> reserves = new HashMap<>();

    int waitingPaths;
    long backlogBytes;
    int backloggedHosts;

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

    public long backlogBytes() {
        return backlogBytes;
    }

    public int backloggedHosts() {
        return backloggedHosts;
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
