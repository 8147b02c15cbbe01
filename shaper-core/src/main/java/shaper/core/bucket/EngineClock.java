package shaper.core.bucket;

/**
 * The time as an engine was last told it, and how much of it buckets may make up for.
 *
 * <p>A bucket that fills while the daemon is kept from running loses what it would have earned, and on a busy machine
 * that would show as a low rate. So lateness, up to 10 ms, becomes catch-up, which then fades over 100 ms.
 */
public final class EngineClock {
    public static final long MAX_CATCH_UP_NS = 10_000_000;

    /** Catch-up fades over this time, and a bucket that was full for longer had no traffic waiting and gets none. */
    static final long CATCH_UP_WINDOW_NS = 100_000_000;

    /** Lateness under this is the timer's everyday slack, which is allowed for but doesn't add up. */
    private static final long SLACK_NS = 1_000_000;

    private long nowNs;
    private long ticks;
    private long catchUpNs;
    private long totalLateNs;

    /** Moves to a new time, which is {@code lateNs} after some traffic should have been served. */
    public void advance(long toNs, long lateNs) {
        long leftNs = Math.max(catchUpNs - (toNs - nowNs) / (CATCH_UP_WINDOW_NS / MAX_CATCH_UP_NS), 0);
        catchUpNs = Math.min(lateNs > SLACK_NS ? leftNs + lateNs : Math.max(leftNs, lateNs), MAX_CATCH_UP_NS);
        totalLateNs += lateNs > SLACK_NS ? lateNs : 0;
        nowNs = toNs;
        ticks++;
    }

    public long nowNs() {
        return nowNs;
    }

    public long totalLateNs() {
        return totalLateNs;
    }

    /** How often the clock has been told the time. */
    long ticks() {
        return ticks;
    }

    long catchUpNs() {
        return catchUpNs;
    }
}
