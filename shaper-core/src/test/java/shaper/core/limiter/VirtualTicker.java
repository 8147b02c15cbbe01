package shaper.core.limiter;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Time that moves only when told to. It starts just short of wrapping, as {@code System.nanoTime} may. */
final class VirtualTicker implements Ticker {
    private static final long START_NS = Long.MAX_VALUE - 1000;

    private final AtomicLong elapsedNs = new AtomicLong();

    @Override
    public long nowNs() {
        return START_NS + elapsedNs.get();
    }

    @Override
    public void sleep(long ns) {
        elapsedNs.addAndGet(ns);
    }

    void advance(Duration time) {
        sleep(time.toNanos());
    }

    Duration elapsed() {
        return Duration.ofNanos(elapsedNs.get());
    }
}
