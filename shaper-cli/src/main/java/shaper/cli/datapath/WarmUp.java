package shaper.cli.datapath;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import shaper.core.engine.Engine;
import shaper.core.engine.EngineConfig;
import shaper.core.engine.EngineCounters;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.Direction;
import shaper.core.rule.Rates;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;
import shaper.linux.bpf.DivertStandIn;
import shaper.linux.bpf.Ring;
import shaper.linux.ffi.SparseMemory;
import shaper.linux.tap.Tap;

/**
 * Sends made-up traffic through a packet loop of its own, over a pair of sockets, so that the compiler has done its work
 * before real traffic comes. Otherwise it takes a processor from the first fast transfer, which then falls short of its
 * limit. The traffic is varied because code that was compiled without ever taking a branch is compiled again when it does.
 */
public final class WarmUp {
    private static final int PHASES = 140;
    private static final int BURSTS_IN_A_PHASE = 60;
    private static final long BURST_GAP_NS = 250_000;
    private static final int MAX_FRAMES_IN_A_BURST = 6;
    private static final int MAX_SEGMENTS = 12;
    private static final int MAX_FLOWS = 1024;
    private static final Scope[] SCOPES = {Scope.TOTAL, Scope.PER_FLOW, Scope.TOTAL, Scope.PER_HOST};

    /** The limit of each phase in turn, as a multiple of about what is sent. */
    private static final double[] HEADROOM = {0.5, 0.7, 20, 0.6, 1};

    private final SplittableRandom random = new SplittableRandom(1);
    private final DivertStandIn divert = new DivertStandIn();
    private final RuleAccount account = new RuleAccount();
    private final Tap farEnd;
    private final ByteBuffer frame;
    private final long frameAddress;

    private WarmUp(Tap farEnd, ByteBuffer frame) {
        this.farEnd = farEnd;
        this.frame = frame;
        frameAddress = MemorySegment.ofBuffer(frame).address();
    }

    /**
     * Takes about three seconds unless it stops being wanted, and returns what the engine did. It needs no privileges,
     * and touches no interface.
     */
    public static EngineCounters run(boolean offload, BooleanSupplier isWanted, Consumer<Throwable> onFault)
            throws IOException {
        List<Tap> ends = Tap.standIns();
        try (Tap nearEnd = ends.getFirst();
                Tap farEnd = ends.getLast();
                SparseMemory memory = new SparseMemory()) {
            WarmUp warmUp = new WarmUp(farEnd, memory.allocate(Engine.RECEIVE_BYTES));
            EngineConfig config = new EngineConfig(Direction.OUT, Ring.CARRIER_BYTES, MAX_FLOWS, 1);
            try (Lane lane = new Lane(nearEnd, warmUp.divert.ring(), config, memory, offload);
                    PacketLoop loop = new PacketLoop("shaper-warm-loop", onFault)) {
                loop.add(lane);
                for (int phase = 0; phase < PHASES && isWanted.getAsBoolean(); phase++) {
                    warmUp.runPhase(phase, loop, lane);
                }
                return lane.engine().counters();
            }
        }
    }

    private void runPhase(int phase, PacketLoop loop, Lane lane) {
        int mostSegments = phase % 3 == 0 ? 1 : MAX_SEGMENTS;
        double burstBytes = MAX_FRAMES_IN_A_BURST / 2.0 * mostSegments / 2 * MadeUpFrames.SEGMENT_BYTES;
        long bytesPerSecond = (long) (HEADROOM[phase % HEADROOM.length] * burstBytes * 1e9 / BURST_GAP_NS);
        Rule rule = Rule.named("warm-up", "none")
                .rates(SCOPES[phase % SCOPES.length], Rates.both(Unit.BYTES, bytesPerSecond))
                .build();
        loop.execute(() -> lane.install(RuleIndex.<RuleAccount>empty().with(rule, account)));
        for (int burst = 0; burst < BURSTS_IN_A_PHASE; burst++) {
            sendBurst(1 + phase % 7, mostSegments);
            LockSupport.parkNanos(BURST_GAP_NS);
            while (farEnd.read(frameAddress, 1) >= 0) {
                // What the lane has sent on is thrown away.
            }
        }
    }

    private void sendBurst(int flows, int mostSegments) {
        for (int frames = random.nextInt(MAX_FRAMES_IN_A_BURST + 1); frames > 0; frames--) {
            int length = MadeUpFrames.write(frame, random.nextInt(flows), random.nextInt(mostSegments + 1));
            if (farEnd.write(frameAddress, length) >= 0) {
                divert.enter();
            }
        }
    }
}
