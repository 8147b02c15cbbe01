package shaper.cli.daemon;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import shaper.cli.book.Editor;
import shaper.cli.book.Network;
import shaper.cli.book.RuleBook;
import shaper.cli.control.ControlServer;
import shaper.cli.control.Namespace;
import shaper.cli.datapath.Datapath;
import shaper.cli.datapath.DatapathOptions;
import shaper.cli.metrics.MetricsServer;
import shaper.cli.store.Journal;
import shaper.cli.store.LockFile;
import shaper.cli.store.RuleState;
import shaper.cli.store.Store;
import shaper.cli.value.Text;
import shaper.core.rule.InvalidRuleException;

/** Puts the daemon together, runs its clocks, and takes it apart. Whatever can refuse to start does so before it attaches. */
public final class Daemon {
    /** The command line's choices. */
    public record Options(
            Optional<String> dev,
            Path socket,
            Optional<Path> stateDir,
            DatapathOptions datapath,
            Optional<InetSocketAddress> metrics) {}

    private static final Path HOST_STATE_DIR = Path.of("/var/lib/shaper");
    private static final Duration EXPIRY_PERIOD = Duration.ofMillis(500);
    private static final Duration EXPIRY_RETRY = Duration.ofSeconds(10);
    private static final Duration CLIENT_CHECK_PERIOD = Duration.ofSeconds(1);
    private static final Duration SAMPLE_PERIOD = Duration.ofMillis(500);

    /** Very many rules are sampled less often, which keeps an idle daemon idle. */
    private static final Duration SAMPLE_PERIOD_PER_RULE = Duration.ofNanos(40_000);

    private final Options options;
    private final Optional<Path> stateDir;
    private final Lifecycle lifecycle = new Lifecycle();

    private Daemon(Options options) {
        this.options = options;
        stateDir = options.stateDir().or(() -> Optional.of(HOST_STATE_DIR).filter(_ -> Namespace.currentIsHost()));
    }

    /** Runs until a signal or a fault, and returns the exit status. */
    public static int run(Options options) {
        Daemon daemon = new Daemon(options);
        int status = 1;
        try {
            status = daemon.openAndServe();
        } catch (IOException | InvalidRuleException e) {
            Log.line(Text.message(e));
        } catch (RuntimeException | LinkageError e) {
            Log.fault("stopping after a fault", e);
        } finally {
            daemon.lifecycle.end(status);
        }
        return status;
    }

    private int openAndServe() throws IOException {
        String second = "a daemon already runs in this network namespace; see 'shaper status', or stop it first";
        try (Closeable _ = LockFile.take(Namespace.current().lockFile(), second);
                Store store = stateDir.isPresent() ? new Journal(stateDir.get()) : Store.NONE;
                Datapath datapath = Datapath.start(options.datapath(), Log::line, lifecycle::fail);
                ControlServer server = new ControlServer(options.socket(), e -> Log.fault("a request failed", e))) {
            return serve(store, datapath, server);
        }
    }

    private int serve(Store store, Datapath datapath, ControlServer server) throws IOException {
        InstantSource clock = InstantSource.system();
        Network network = new LiveNetwork(datapath);
        RuleBook book = new RuleBook(network, store, Log::line);
        Editor editor = new Editor(book, network, options.dev(), clock);
        Changes changes = new Changes(editor, network, clock, Log::line);
        Queries queries = new Queries(book, editor, network, clock);
        try (Closeable _ = options.metrics().isPresent()
                ? MetricsServer.start(options.metrics().get(), queries::status)
                : () -> {}) {
            load(store.load(), editor, network);
            server.start(new Dispatcher(changes, queries));
            startClocks(book, changes, server, datapath);
            Log.line(stateDir.map(
                            dir -> "rules are kept in " + dir + ", which has " + Text.count(book.ruleCount(), "rule"))
                    .orElse("this is not the host's own network namespace, so rules are not kept across a restart;"
                            + " to keep them, give --state-dir DIR"));
            Log.line("ready on " + options.socket() + ", attaching with " + datapath.attachMethod());
            ServiceManager.tell("READY=1");
            int status = lifecycle.awaitStop();
            ServiceManager.tell("STOPPING=1");
            return status;
        }
    }

    /** With no rules to enforce, a default interface that is missing is most likely mistyped. */
    private void load(Collection<RuleState> stored, Editor editor, Network network) throws IOException {
        try {
            if (options.dev().isPresent()) {
                network.check(options.dev().get());
            }
        } catch (IOException e) {
            if (stored.isEmpty()) {
                throw e;
            }
            Log.line("warning: " + e.getMessage());
        }
        editor.load(stored);
    }

    private static void startClocks(RuleBook book, Changes changes, ControlServer server, Datapath datapath) {
        repeat("expiry", () -> {
            try {
                changes.expire();
                return EXPIRY_PERIOD;
            } catch (InvalidRuleException e) {
                Log.line("warning: a temporary change can't be undone yet: " + e.getMessage());
                return EXPIRY_RETRY;
            }
        });
        repeat("rates", () -> {
            book.sample(System.nanoTime());
            return SAMPLE_PERIOD.plus(SAMPLE_PERIOD_PER_RULE.multipliedBy(book.ruleCount()));
        });
        repeat("late-clients", () -> {
            server.cutLateClients();
            return CLIENT_CHECK_PERIOD;
        });
        ServiceManager.watchdogPeriod()
                .ifPresent(period -> repeat("watchdog", () -> {
                    if (datapath.isHealthy()) {
                        ServiceManager.tell("WATCHDOG=1");
                    }
                    return period;
                }));
    }

    /** Runs a task for ever, pausing each time for as long as it says. An exception in it ends the daemon. */
    private static void repeat(String name, Supplier<Duration> task) {
        Thread.ofPlatform().daemon().name(name).start(() -> {
            while (true) {
                LockSupport.parkNanos(task.get().toNanos());
            }
        });
    }
}
