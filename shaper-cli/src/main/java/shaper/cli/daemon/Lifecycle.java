package shaper.cli.daemon;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * How the daemon's process ends. A signal or a fatal fault wakes the main thread, which closes everything. The process
 * then exits with 0 for a signal, where the JVM would give 128 and more, and with 1 for a fault or if closing hangs.
 */
final class Lifecycle {
    private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(10);

    private final CompletableFuture<Integer> stopping = new CompletableFuture<>();
    private final CompletableFuture<Integer> ended = new CompletableFuture<>();

    Lifecycle() {
        Thread.setDefaultUncaughtExceptionHandler((_, cause) -> fail(cause));
        Runtime.getRuntime().addShutdownHook(new Thread(this::exit, "exit"));
    }

    /** Ends the daemon, so that traffic flows unshaped and its service is restarted. */
    void fail(Throwable cause) {
        Log.fault("stopping after a fault", cause);
        if (stopping.complete(1)) {
            Thread.ofPlatform().start(this::exit);
        }
    }

    /** Waits for a reason to stop, and returns the exit status that it calls for. */
    int awaitStop() {
        return stopping.join();
    }

    /** Everything is closed. */
    void end(int status) {
        ended.complete(status);
    }

    private void exit() {
        stopping.complete(0);
        Runtime.getRuntime()
                .halt(ended.completeOnTimeout(1, TIME_TO_CLOSE.toMillis(), TimeUnit.MILLISECONDS)
                        .join());
    }
}
