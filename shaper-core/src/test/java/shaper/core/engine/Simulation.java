package shaper.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.policy.RuleCounters;
import shaper.core.rule.Direction;
import shaper.core.rule.Rule;
import shaper.core.rule.RuleBuilder;

/**
 * The real engine in virtual time, inbound, between seeded senders and a receiver that records what it gets. Closing it
 * checks that every packet is accounted for and that no flow was reordered.
 */
final class Simulation implements AutoCloseable {
    static final long MS = 1_000_000;
    static final long SECOND = 1000 * MS;

    /** Far from zero and from any round number, as a real clock is. */
    private static final long EPOCH_NS = 86_400_123_456_789L;

    private record Event(long atNs, long order, Runnable action) {}

    private record Installed(Rule rule, RuleAccount account) {}

    final SplittableRandom random;
    final Engine engine;
    final SimulatedLeases leases = new SimulatedLeases();

    private final Arena arena = Arena.ofConfined();
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::atNs).thenComparingLong(Event::order));
    private final Queue<IntUnaryOperator> ring = new ArrayDeque<>();
    private final List<Sender> senders = new ArrayList<>();
    private final Map<String, Installed> installed = new HashMap<>();
    private RuleIndex<RuleAccount> index = RuleIndex.empty();
    private long nowNs;
    private long scheduled;
    private long wakeNs = Engine.NEVER;
    private long frozenUntilNs;
    private long waitingSinceNs = Engine.NEVER;

    Simulation(long seed) {
        this(seed, 4096);
    }

    Simulation(long seed, int maxFlows) {
        random = new SplittableRandom(seed);
        engine = new Engine(
                new EngineConfig(Direction.IN, 0, maxFlows, seed),
                bytes -> arena.allocate(bytes, 64).asByteBuffer(),
                this::deliver,
                leases);
    }

    long nowNs() {
        return nowNs;
    }

    /** Creates or replaces a rule. */
    void set(RuleBuilder builder) {
        Rule rule = builder.build();
        Installed old = installed.get(rule.name());
        RuleAccount account = old == null ? new RuleAccount() : old.account();
        installed.put(rule.name(), new Installed(rule, account));
        install((old == null ? index : index.without(old.rule())).with(rule, account));
    }

    void remove(String name) {
        install(index.without(installed.remove(name).rule()));
    }

    RuleCounters counters(String name) {
        return installed.get(name).account().counters(Direction.IN);
    }

    List<FlowReport> busiestFlows(FlowFilter filter, int top) {
        return engine.busiestFlows(EPOCH_NS + nowNs, filter, top);
    }

    /** A new flow from this IPv4 address and port. */
    Sender from(String address, int port) {
        Sender sender = new Sender(this, senders.size(), address, port);
        senders.add(sender);
        return sender;
    }

    void after(long delayNs, Runnable action) {
        events.add(new Event(nowNs + delayNs, scheduled++, action));
    }

    /** Keeps the daemon from running. What is sent meanwhile waits in the ring. */
    void freeze(long durationNs) {
        frozenUntilNs = Math.max(frozenUntilNs, nowNs + durationNs);
    }

    void run(long durationNs) {
        long endNs = nowNs + durationNs;
        while (true) {
            long eventNs = events.isEmpty() ? Engine.NEVER : events.element().atNs();
            long engineNs = Math.max(wakeNs, frozenUntilNs);
            if (Math.min(eventNs, engineNs) > endNs) {
                nowNs = endNs;
                return;
            }
            nowNs = Math.max(nowNs, Math.min(eventNs, engineNs));
            if (eventNs <= engineNs) {
                events.remove().action().run();
            } else {
                runEngine();
            }
        }
    }

    /** Whether a packet passes in the kernel now. */
    boolean passesOnLease(SimulatedFrames.Header header, SimulatedFrames.Delivery packet) {
        return leases.passes(header.address(), header.port(), packet, ring.isEmpty());
    }

    /** Puts a frame in the ring, as a function that writes it to the engine's buffer and returns its length. */
    void offer(IntUnaryOperator writer) {
        waitingSinceNs = Math.min(waitingSinceNs, nowNs);
        ring.add(writer);
        wakeNs = nowNs;
    }

    void flush() {
        engine.flush(EPOCH_NS + nowNs);
    }

    private void install(RuleIndex<RuleAccount> rules) {
        index = rules;
        engine.install(rules);
        runEngine();
    }

    /** One turn of the daemon's loop: a batch from the ring, then the engine. */
    private void runEngine() {
        boolean hasRoom = true;
        while (hasRoom && !ring.isEmpty()) {
            hasRoom = engine.received(ring.remove().applyAsInt(engine.receiveOffset()));
        }
        long nextNs = engine.run(EPOCH_NS + nowNs, EPOCH_NS + Math.min(waitingSinceNs, nowNs));
        if (ring.isEmpty()) {
            waitingSinceNs = Engine.NEVER;
            // A real timer is always a little late.
            wakeNs = nextNs == Engine.NEVER ? nextNs : nextNs - EPOCH_NS + 1 + random.nextInt(20_000);
        } else {
            wakeNs = nowNs;
        }
    }

    private boolean deliver(int offset, int length) {
        senders.get(SimulatedFrames.sender(engine.buffer(), offset))
                .receive(SimulatedFrames.read(engine.buffer(), offset, length, nowNs));
        return true;
    }

    @Override
    public void close() {
        try (arena) {
            install(RuleIndex.empty());
            EngineCounters counters = engine.counters();
            assertThat(counters.received() + counters.offloaded())
                    .as("offered = passed + dropped + queued")
                    .isEqualTo(
                            senders.stream().mapToLong(Sender::offeredSegments).sum())
                    .isEqualTo(counters.sent()
                            + counters.offloaded()
                            + counters.limitDrops()
                            + counters.overloadDrops()
                            + counters.queued());
            assertThat(counters.sent() + counters.offloaded())
                    .isEqualTo(senders.stream()
                            .mapToLong(Sender::deliveredSegments)
                            .sum());
            flush();
            assertThat(engine.counters().queued()).isZero();
            // A flow that gets a record of its own can overtake its packets in an overflow flow.
            if (counters.overflowed() == 0) {
                assertThat(senders).as("senders whose packets were reordered").noneMatch(Sender::wasReordered);
            }
        }
    }
}
