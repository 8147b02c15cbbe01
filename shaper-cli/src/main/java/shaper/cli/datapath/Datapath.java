package shaper.cli.datapath;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import shaper.core.engine.FlowFilter;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.Rule;
import shaper.linux.link.Routes;

/**
 * The packet path of every interface that a rule names. Thread-safe. An IOException's message is one line for the user.
 *
 * <p>A change widens the kernel's filter, installs the rules and then narrows the filter, so that no packet escapes a
 * rule in force and none overtakes another.
 */
public final class Datapath implements AutoCloseable {
    /** An interface's new rules, and how they differ from its old ones. An edited rule is in both lists. */
    public record Change(String dev, RuleIndex<RuleAccount> index, List<Rule> added, List<Rule> removed) {
        List<Rule> widening() {
            return filteredDifferently(added, removed);
        }

        List<Rule> narrowing() {
            return filteredDifferently(removed, added);
        }

        /** Most edits change only a rate, which the kernel knows nothing of. */
        private static List<Rule> filteredDifferently(List<Rule> rules, List<Rule> counterparts) {
            Map<String, Rule> byName = counterparts.stream().collect(Collectors.toMap(Rule::name, Function.identity()));
            return rules.stream()
                    .filter(rule -> {
                        Rule other = byName.get(rule.name());
                        return other == null
                                || other.exempt() != rule.exempt()
                                || !other.match().equals(rule.match());
                    })
                    .toList();
        }
    }

    /** This much real traffic does the warm-up's job, and needs the processor. */
    private static final long PACKETS_TO_END_WARM_UP = 10_000;

    private final DatapathOptions options;
    private final Consumer<String> log;
    private final Kernel kernel;
    private final LoopPool loops;
    private final LinkWatcher watcher;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, ManagedInterface> interfaces = new ConcurrentSkipListMap<>();
    private boolean closed;

    private Datapath(DatapathOptions options, Consumer<String> log, Consumer<Throwable> onFatal) throws IOException {
        this.options = options;
        this.log = log;
        loops = new LoopPool(onFatal);
        Thread.ofPlatform().name("shaper-warm-up").daemon().start(this::warmUp);
        kernel = Kernel.open();
        watcher = new LinkWatcher(this::followLinks, onFatal);
    }

    /** Shaping works without it, so no fault in it ends the daemon. */
    private void warmUp() {
        Consumer<Throwable> warn =
                cause -> log.accept("warning: the first fast transfer may fall short, as the warm-up failed: " + cause);
        try {
            WarmUp.run(options.offload(), () -> loops.receivedPackets() < PACKETS_TO_END_WARM_UP, warn);
        } catch (IOException | RuntimeException e) {
            warn.accept(e);
        }
    }

    /**
     * Checks privileges, BPF and the TUN device, and attaches to nothing yet.
     *
     * @param onFatal told when one of the threads has died; traffic is then flowing unshaped, and the process should end
     */
    public static Datapath start(DatapathOptions options, Consumer<String> log, Consumer<Throwable> onFatal)
            throws IOException {
        Datapath datapath = new Datapath(options, log, onFatal);
        datapath.watcher.start();
        return datapath;
    }

    /** "tcx" or "clsact". */
    public String attachMethod() {
        return kernel.attacher().name();
    }

    public Optional<String> defaultRouteDevice() {
        try {
            return Routes.defaultDevice();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Throws unless the interface exists and can be shaped. */
    public void check(String dev) throws IOException {
        Eligibility.check(kernel.links(), dev);
    }

    /** All or nothing, with at most one change for each interface. Rules for one that doesn't exist wait for it. */
    public void apply(List<Change> changes) throws IOException {
        lock.lock();
        List<Change> prepared = new ArrayList<>();
        try {
            if (closed) {
                throw new IOException("the daemon is stopping; try again once it has restarted");
            }
            for (Change change : changes) {
                managed(change).prepare(change);
                prepared.add(change);
            }
            changes.forEach(change -> managed(change).commit(change));
            changes.forEach(change -> managed(change).narrow(change.narrowing()));
        } catch (IOException e) {
            prepared.forEach(change -> managed(change).abandon(change));
            watcher.prod();
            throw e;
        } finally {
            changes.forEach(this::forgetIfUnused);
            lock.unlock();
        }
    }

    /** Takes the first rules after a start. An interface that can't be attached is reported, and holds up no other. */
    public void restore(List<Change> changes) {
        lock.lock();
        try {
            if (closed) {
                return;
            }
            for (Change change : changes) {
                managed(change).commit(change);
                forgetIfUnused(change);
            }
            interfaces.values().forEach(ManagedInterface::attachIfDue);
            watcher.prod();
        } finally {
            lock.unlock();
        }
    }

    /** In order of name. */
    public List<InterfaceReport> interfaces() {
        return inspect(all -> all.stream().map(ManagedInterface::report).toList());
    }

    /** The busiest flows of all interfaces, busiest first. */
    public List<DeviceFlow> flows(FlowFilter filter, int top) {
        return inspect(all -> all.stream()
                .flatMap(managed -> managed.flows(filter, top))
                .sorted(Comparator.comparingLong(
                                (DeviceFlow seen) -> seen.flow().bytesPerSecond())
                        .reversed())
                .limit(top)
                .toList());
    }

    /** Whether every packet loop has turned lately. */
    public boolean isHealthy() {
        return loops.isHealthy();
    }

    /** Sends what is queued, and leaves the interfaces as they were. */
    @Override
    public void close() {
        lock.lock();
        try {
            if (!closed) {
                closed = true;
                watcher.close();
                interfaces.values().forEach(ManagedInterface::detach);
                interfaces.clear();
                loops.close();
                kernel.close();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Never waits for the lock: a TAP that is lost during a long change must still fail open at once. */
    private boolean followLinks() throws IOException {
        for (ManagedInterface managed : interfaces.values()) {
            managed.failOpenIfTapIsLost();
        }
        if (!lock.tryLock()) {
            return false;
        }
        try {
            // All detach first, since a renamed interface may pass from one name's rules to another's.
            for (ManagedInterface managed : interfaces.values()) {
                managed.detachIfStale();
            }
            interfaces.values().forEach(ManagedInterface::attachIfDue);
            return interfaces.values().stream().noneMatch(ManagedInterface::wantsRetry);
        } finally {
            lock.unlock();
        }
    }

    private <T> T inspect(Function<Collection<ManagedInterface>, T> reader) {
        lock.lock();
        try {
            return reader.apply(interfaces.values());
        } finally {
            lock.unlock();
        }
    }

    private ManagedInterface managed(Change change) {
        return interfaces.computeIfAbsent(
                change.dev(), name -> new ManagedInterface(name, kernel, loops, options, log));
    }

    private void forgetIfUnused(Change change) {
        ManagedInterface managed = managed(change);
        if (!managed.hasRules()) {
            managed.detach();
            interfaces.remove(change.dev());
        }
    }
}
