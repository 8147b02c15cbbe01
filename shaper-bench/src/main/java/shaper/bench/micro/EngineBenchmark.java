package shaper.bench.micro;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import shaper.core.engine.Engine;
import shaper.core.engine.EngineConfig;
import shaper.core.engine.EngineCounters;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.Direction;
import shaper.core.rule.Rates;
import shaper.core.rule.Rule;
import shaper.core.rule.Unit;
import shaper.linux.ffi.SparseMemory;

/**
 * Nanoseconds a packet in the engine, in virtual time: 60-byte frames of flows picked at random, under a limit for each
 * flow and a total. Writing each frame into the engine's buffer is counted too.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init")
public class EngineBenchmark {
    private static final int BATCH = 32;
    private static final int HOSTS = 1000;
    private static final long PACKET_GAP_NS = 1000;
    private static final long OFFERED_BYTES_PER_SECOND = 60 * 1_000_000_000L / PACKET_GAP_NS;

    /** Enough for each to wait 1 ms. */
    private static final int BACKLOG_PACKETS = 1000;

    /** The virtio header, Ethernet, IPv4 from 192.0.2.1 to 10.0.0.0, UDP and the payload. */
    private static final byte[] FRAME = HexFormat.of()
            .parseHex("00".repeat(10) + "0200000000020200000000010800" + "4500002e0000400040110000c00002010a000000"
                    + "03e80000001a0000" + "00".repeat(18));

    private static final int HOST_OFFSET = 42;
    private static final int PORT_OFFSET = 46;

    /** What becomes of every packet. */
    public enum Fate {
        /** The total is ten times the traffic. */
        PASSED,
        /** The total equals the traffic, and a queue stands behind it. */
        QUEUED
    }

    @Param
    public Fate fate;

    @Param({"1000", "1000000"})
    public int flows;

    private final SplittableRandom random = new SplittableRandom(1);
    private final SparseMemory memory = new SparseMemory();
    private Engine engine;
    private ByteBuffer buffer;
    private long nowNs = 1;

    @Setup
    public void start() {
        engine = new Engine(
                new EngineConfig(Direction.OUT, 0, EngineConfig.DEFAULT_MAX_FLOWS, 1), memory, (_, _) -> true);
        buffer = engine.buffer();
        Rule rule = Rule.named("all", "eth0")
                .rates(shaper.core.rule.Scope.PER_FLOW, Rates.both(Unit.BYTES, OFFERED_BYTES_PER_SECOND))
                .rates(
                        shaper.core.rule.Scope.TOTAL,
                        Rates.both(Unit.BYTES, OFFERED_BYTES_PER_SECOND * (fate == Fate.PASSED ? 10 : 1)))
                .build();
        engine.install(RuleIndex.<RuleAccount>empty().with(rule, new RuleAccount()));
        for (int flow = 0; flow < flows; flow++) {
            receive(flow);
            advance(1);
        }
        while (fate == Fate.QUEUED && engine.counters().queued() < BACKLOG_PACKETS) {
            receive(random.nextInt(flows));
            advance(0);
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void batch(Allocation counted) {
        for (int packet = 0; packet < BATCH; packet++) {
            receive(random.nextInt(flows));
        }
        advance(BATCH);
    }

    /** A figure counts only if the engine did the work that it is named for. */
    @TearDown
    public void check() {
        EngineCounters counters = engine.counters();
        memory.close();
        boolean lostFew = counters.limitDrops() + counters.overloadDrops() <= counters.received() / 1000;
        boolean queuedAsMeant = fate == Fate.QUEUED ? counters.queued() > BACKLOG_PACKETS / 2 : counters.queued() == 0;
        // A few flows go unpicked for so long that they are forgotten.
        if (!lostFew || !queuedAsMeant || counters.flows() < 0.99 * flows) {
            throw new IllegalStateException("packets were not " + fate + " in " + flows + " flows: " + counters);
        }
    }

    private void receive(int flow) {
        int offset = engine.receiveOffset();
        buffer.put(offset, FRAME);
        putBigEndian(offset + HOST_OFFSET, flow % HOSTS);
        putBigEndian(offset + PORT_OFFSET, 1024 + flow / HOSTS);
        if (!engine.received(FRAME.length)) {
            advance(0);
        }
    }

    private void putBigEndian(int offset, int value) {
        buffer.put(offset, (byte) (value >> 8)).put(offset + 1, (byte) value);
    }

    private void advance(int packets) {
        nowNs += packets * PACKET_GAP_NS;
        long dueNs;
        do {
            dueNs = engine.run(nowNs, nowNs);
        } while (dueNs <= nowNs);
    }
}
