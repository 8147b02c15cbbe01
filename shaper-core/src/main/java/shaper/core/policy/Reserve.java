package shaper.core.policy;

import shaper.core.bucket.Meter;
import shaper.core.queue.MinHeap;

/**
 * One rule's guarantee at one total, and the paths that wait there under it. All of their traffic is charged to the
 * guarantee's bucket, and they go first while that is nearly full. So a guarantee is a floor, not an extra share.
 */
final class Reserve extends MinHeap.Item {
    /** A guarantee is owed while its bucket is less than this from full. It is the longest that one waits at no loss. */
    static final long WINDOW_NS = 10_000_000;

    final Meter guarantee;
    final Line line = new Line();
    int seats;

    Reserve(Meter guarantee) {
        this.guarantee = guarantee;
    }

    /** From when the guarantee is owed. It may be in the past. */
    long owedFromNs(long nowNs) {
        return nowNs + guarantee.restNs(guarantee.sharedWord()) - WINDOW_NS;
    }
}
