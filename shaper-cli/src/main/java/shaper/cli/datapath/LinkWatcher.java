package shaper.cli.datapath;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import shaper.linux.ffi.PollSet;
import shaper.linux.ffi.Wakeup;
import shaper.linux.link.LinkEvents;

/** A thread that runs a check whenever an interface, qdisc or filter changes. */
final class LinkWatcher implements AutoCloseable {
    /** Bounds the work in a storm of events. */
    private static final Duration REST = Duration.ofMillis(10);

    private static final long RETRY_NS = 100_000_000;

    @FunctionalInterface
    interface Check {
        /** False to be run again shortly, event or not. */
        boolean run() throws IOException;
    }

    private final LinkEvents events = new LinkEvents();
    private final Wakeup wakeup = new Wakeup();
    private final Thread thread;
    private volatile boolean running = true;

    LinkWatcher(Check check, Consumer<Throwable> onFatal) throws IOException {
        thread = Thread.ofPlatform().name("shaper-links").daemon().unstarted(() -> watch(check, onFatal));
    }

    void start() {
        thread.start();
    }

    /** Runs the check soon. */
    void prod() {
        wakeup.signal();
    }

    private void watch(Check check, Consumer<Throwable> onFatal) {
        try (events) {
            PollSet inputs = new PollSet(events.fd(), wakeup.fd());
            while (running) {
                events.clear();
                boolean settled = check.run();
                Thread.sleep(REST);
                inputs.await(settled ? Long.MAX_VALUE : RETRY_NS);
                wakeup.clear();
            }
        } catch (Throwable fault) {
            if (running) {
                // From another thread, since the handler may well close this watcher and wait for it.
                Thread.ofPlatform().start(() -> onFatal.accept(fault));
            }
        }
    }

    @Override
    public void close() {
        running = false;
        prod();
        try {
            thread.join();
            wakeup.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
