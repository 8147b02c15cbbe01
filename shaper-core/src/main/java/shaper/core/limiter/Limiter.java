package shaper.core.limiter;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One token bucket, full at first. In any interval it grants at most {@code burst + rate x time}, however many threads
 * call it. It takes no lock.
 *
 * {@snippet :
 * Limiter limiter = new Limiter(Limit.perMinute(100));
 * if (limiter.tryAcquire()) {
 *     send(request);
 * }
 * }
 *
 * <p>A cost is a number of permits, from 1 to the limit's burst. Any other is an {@link IllegalArgumentException}.
 */
public final class Limiter {
    private final Gate gate;
    private final AtomicLong bucket = new AtomicLong();

    public Limiter(Limit limit) {
        this(limit, Ticker.SYSTEM);
    }

    Limiter(Limit limit, Ticker ticker) {
        gate = new Gate(limit, ticker);
    }

    /** Takes one permit if there is one now. */
    public boolean tryAcquire() {
        return tryAcquire(1);
    }

    /** Takes this many permits if they are all there now, and otherwise takes none. */
    public boolean tryAcquire(long cost) {
        return gate.reserve(bucket, gate.units(cost), 0) != Gate.REFUSED;
    }

    /**
     * Takes this many permits, and waits until they have been earned. Waiters are served in the order of their calls.
     *
     * @return false, at once and with nothing taken, if the wait would be longer than the timeout or than 366 days
     * @throws InterruptedException if the thread is interrupted; permits that it was already waiting for stay spent
     */
    public boolean tryAcquire(long cost, Duration timeout) throws InterruptedException {
        return gate.await(gate.reserve(bucket, gate.units(cost), Gate.patienceNs(timeout)));
    }

    /** How long until this cost would pass if nobody else took any; zero if it would now. Takes nothing. */
    public Duration timeUntilAvailable(long cost) {
        return gate.timeUntilAvailable(bucket.get(), gate.units(cost));
    }
}
