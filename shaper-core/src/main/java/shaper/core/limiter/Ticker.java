package shaper.core.limiter;

import java.time.Duration;

/** A monotonic clock to read and to wait on. Tests put virtual time in its place. */
interface Ticker {
    Ticker SYSTEM = new Ticker() {
        @Override
        public long nowNs() {
            return System.nanoTime();
        }

        @Override
        public void sleep(long ns) throws InterruptedException {
            Thread.sleep(Duration.ofNanos(ns));
        }
    };

    long nowNs();

    void sleep(long ns) throws InterruptedException;
}
