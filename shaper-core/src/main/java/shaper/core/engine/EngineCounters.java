package shaper.core.engine;

import java.util.Map;
import shaper.core.schedule.DropCause;

/**
 * What an engine has done, in packets counted by segment. Between runs, received = sent + dropped + queued.
 *
 * @param overflowed packets whose flow found the table full and shared an overflow bucket
 * @param offloaded packets that passed in the kernel on a lease. Their rules count them, and the other figures here don't
 * @param lateNs by how much, in all, the engine was run later than it asked, not counting a timer's everyday slack
 */
public record EngineCounters(
        long received,
        long sent,
        long queued,
        Map<DropCause, Long> dropped,
        int flows,
        int maxFlows,
        long overflowed,
        long offloaded,
        long lateNs) {

    /** Packets dropped to hold a limit. */
    public long limitDrops() {
        return droppedWhere(false);
    }

    /** Packets dropped because the daemon or the machine couldn't cope. */
    public long overloadDrops() {
        return droppedWhere(true);
    }

    private long droppedWhere(boolean overload) {
        return dropped.entrySet().stream()
                .filter(entry -> entry.getKey().isOverload() == overload)
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
}
