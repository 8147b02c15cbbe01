package shaper.core.limiter;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import shaper.core.bucket.Bucket;
import shaper.core.bucket.Refill;

/**
 * Applies one {@link Limit} to any number of buckets, each a {@link Bucket} word that starts at zero, which is full.
 *
 * <p>Earnings are rounded down to a whole unit. Were the unit a permit, 1 a minute would pass one call just before the
 * count steps and another just after. So a permit is split into units that each take at most a nanosecond to earn. No
 * more than ten are earned in one, so the count runs for 25 years, with two horizons of debt on top, before it wraps.
 */
final class Gate {
    /** The answer of {@link #reserve} when the wait would be too long. */
    static final long REFUSED = -1;

    /** The answer of {@link #reserve} for a bucket that is out of use, and that bucket's word. */
    static final long RETIRED = -2;

    private final Ticker ticker;
    private final long startNs;
    private final long burst;
    private final long unitsPerPermit;
    private final long depth;
    private final Refill refill;

    Gate(Limit limit, Ticker ticker) {
        long periodNs = limit.period().toNanos();
        this.ticker = ticker;
        startNs = ticker.nowNs();
        burst = limit.burst();
        unitsPerPermit = Math.ceilDiv(periodNs, limit.permits());
        depth = burst * unitsPerPermit;
        refill = new Refill(limit.permits() * unitsPerPermit, periodNs);
    }

    /** A caller's cost in units. */
    long units(long cost) {
        if (cost < 1 || cost > burst) {
            throw new IllegalArgumentException("the cost must be from 1 to the burst of " + burst + ", not " + cost);
        }
        return cost * unitsPerPermit;
    }

    /**
     * Charges a bucket, if the units will have been earned within the given time, and returns how long the caller must
     * wait before it goes on. Charging ahead is what serves waiters in order.
     */
    long reserve(AtomicLong bucket, long units, long patienceNs) {
        while (true) {
            // The word is read first: beside an older clock reading, another thread's charge would look too large.
            long word = bucket.get();
            if (word == RETIRED) {
                return RETIRED;
            }
            long earned = earned();
            long waitNs = refill.nsFor(Bucket.shortfall(word, earned, units, depth));
            if (waitNs > patienceNs) {
                return REFUSED;
            }
            if (bucket.compareAndSet(word, Bucket.charged(word, earned, units))) {
                return waitNs;
            }
        }
    }

    /** Begins a call that may wait, and gives its timeout as {@link #reserve} takes it. */
    static long patienceNs(Duration timeout) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return Math.clamp(NANOSECONDS.convert(timeout), 0, Limit.HORIZON.toNanos());
    }

    /** Waits out an answer of {@link #reserve}, and says whether it was a grant. */
    boolean await(long waitNs) throws InterruptedException {
        if (waitNs > 0) {
            ticker.sleep(waitNs);
        }
        return waitNs != REFUSED;
    }

    Duration timeUntilAvailable(long word, long units) {
        return Duration.ofNanos(refill.nsFor(Bucket.shortfall(word, earned(), units, depth)));
    }

    /** Takes a bucket out of use if it is full at this count, and so holds nothing that a new one would not. */
    static boolean retireIfFull(AtomicLong bucket, long earned) {
        long word = bucket.get();
        return Bucket.debt(word, earned) == 0 && bucket.compareAndSet(word, RETIRED);
    }

    long earned() {
        return refill.unitsIn(ticker.nowNs() - startNs);
    }
}
