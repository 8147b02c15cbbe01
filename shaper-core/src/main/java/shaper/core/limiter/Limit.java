package shaper.core.limiter;

import java.time.Duration;

/**
 * So many permits in a period, earned evenly, of which {@code burst} can be saved up. In any interval a bucket grants
 * at most {@code burst + permits x interval / period}. The factories set the burst to one period's permits.
 *
 * @param permits at least 1, and at most 10 billion a second
 * @param period more than zero, and at most 366 days
 * @param burst at least 1, and at most what is earned in 366 days
 */
public record Limit(long permits, Duration period, long burst) {
    /** With {@link #MAX_PERMITS_PER_NS}, this keeps every quantity of a {@link Gate} far inside a long. */
    static final Duration HORIZON = Duration.ofDays(366);

    private static final int MAX_PERMITS_PER_NS = 10;

    /** @throws IllegalArgumentException if a value is outside its range */
    public Limit {
        if (permits < 1) {
            throw new IllegalArgumentException("permits must be at least 1, not " + permits);
        }
        if (!period.isPositive() || period.compareTo(HORIZON) > 0) {
            throw new IllegalArgumentException("the period must be more than zero and at most 366 days, not " + period);
        }
        if (permits > MAX_PERMITS_PER_NS * period.toNanos()) {
            throw new IllegalArgumentException(
                    permits + " permits in " + period + " is over 10 billion a second; count in larger units");
        }
        if (burst < 1 || (double) burst / permits > (double) HORIZON.toNanos() / period.toNanos()) {
            throw new IllegalArgumentException("the burst must be from 1 to what is earned in 366 days, not " + burst);
        }
    }

    public static Limit of(long permits, Duration period) {
        return new Limit(permits, period, permits);
    }

    public static Limit perSecond(long permits) {
        return of(permits, Duration.ofSeconds(1));
    }

    public static Limit perMinute(long permits) {
        return of(permits, Duration.ofMinutes(1));
    }

    public static Limit perHour(long permits) {
        return of(permits, Duration.ofHours(1));
    }

    /** The same rate with another burst. A burst of 1 spaces calls evenly. */
    public Limit withBurst(long burst) {
        return new Limit(permits, period, burst);
    }
}
