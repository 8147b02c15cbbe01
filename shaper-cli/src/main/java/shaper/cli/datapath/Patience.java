package shaper.cli.datapath;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Bounded waits for a packet loop to catch up. */
final class Patience {
    private static final long PAUSE_NS = 200_000;

    private Patience() {}

    /** Returns when the condition holds or the time is up. */
    static void await(long limitNs, BooleanSupplier condition) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean() && System.nanoTime() - startNs < limitNs) {
            LockSupport.parkNanos(PAUSE_NS);
        }
    }
}
