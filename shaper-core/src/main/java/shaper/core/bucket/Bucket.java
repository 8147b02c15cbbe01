package shaper.core.bucket;

/**
 * A token bucket in one 64-bit word. In any interval it passes at most {@code rate x time + depth}, or
 * {@code rate x time + cost} where one cost is more than the depth.
 *
 * <p>The word counts units spent, on the same scale as a clock that counts units earned. Their difference is the debt:
 * a bucket with none is full, and one whose debt equals its depth is empty. Refilling is the clock moving on, so it
 * writes nothing, and a charge is one store or one compare-and-swap. Both counts may wrap.
 */
public final class Bucket {
    private Bucket() {}

    /**
     * How much must still be earned before this cost may pass; zero or less if it may now. A cost above the depth
     * passes when the bucket is full, or it never would.
     */
    public static long shortfall(long word, long earned, long cost, long depth) {
        return word - earned - Math.max(depth - cost, 0);
    }

    /** The word after a charge. What a full bucket would have earned beyond its depth is gone. */
    public static long charged(long word, long earned, long cost) {
        return earned + debt(word, earned) + cost;
    }

    public static long debt(long word, long earned) {
        return Math.max(word - earned, 0);
    }
}
