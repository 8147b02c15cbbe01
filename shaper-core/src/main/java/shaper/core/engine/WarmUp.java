package shaper.core.engine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.SplittableRandom;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.Direction;
import shaper.core.rule.Rates;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;
import shaper.core.table.Memory;

/**
 * Runs made-up traffic through an engine of its own, in virtual time. Otherwise the first real packets would wait for
 * classes to load, and the compiler would take a processor from the first transfer just when that is being measured.
 * The traffic is varied because code that was compiled without ever taking a branch is compiled again when it does.
 */
public final class WarmUp {
    private static final int PHASES = 48;
    private static final int RUNS_IN_A_PHASE = 400;
    private static final int MAX_FLOWS = 1024;
    private static final Scope[] SCOPES = {Scope.TOTAL, Scope.PER_FLOW, Scope.TOTAL, Scope.PER_HOST};

    /** The virtio header, Ethernet with a tag, IP and TCP. Nothing checks their lengths or checksums. */
    private static final String LINK = "00".repeat(22) + "81000000";

    private static final String TCP = "00".repeat(12) + "5010" + "00".repeat(6);
    private static final byte[] IPV4 =
            HexFormat.of().parseHex(LINK + "0800" + "4500000000004000400600" + "00".repeat(9) + TCP);
    private static final byte[] IPV6 =
            HexFormat.of().parseHex(LINK + "86dd" + "6000000000000640" + "00".repeat(32) + TCP);
    private static final int TAG_BYTES = 4;
    private static final int TCP_BYTES = 20;
    private static final int SEGMENT_BYTES = 1448;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Engine engine;
    private final ByteBuffer buffer;
    private long nowNs = 1;

    private WarmUp(Memory memory) {
        engine = new Engine(new EngineConfig(Direction.OUT, TAG_BYTES, MAX_FLOWS, 1), memory, (_, _) -> true);
        buffer = engine.buffer().duplicate().order(ByteOrder.nativeOrder());
    }

    /** Takes a fraction of a second, and returns what the engine did. The memory isn't needed afterwards. */
    public static EngineCounters run(Memory memory) {
        WarmUp warmUp = new WarmUp(memory);
        RuleAccount account = new RuleAccount();
        for (int phase = 0; phase < PHASES; phase++) {
            warmUp.runPhase(phase, account);
        }
        return warmUp.engine.counters();
    }

    private void runPhase(int phase, RuleAccount account) {
        long bytesPerSecond = 1_000_000L << (phase % 5 * 2);
        Rule rule = Rule.named("warm-up", "none")
                .rates(SCOPES[phase % SCOPES.length], Rates.both(Unit.BYTES, bytesPerSecond))
                .build();
        engine.install(RuleIndex.<RuleAccount>empty().with(rule, account));
        for (int run = 0; run < RUNS_IN_A_PHASE; run++) {
            int bytes = 0;
            boolean hasRoom = true;
            for (int frames = random.nextInt(4); frames > 0 && hasRoom; frames--) {
                int length = writeFrame(random.nextInt(1 + phase % 7), phase % 3 == 0 ? 1 : random.nextInt(1, 16));
                bytes += length;
                hasRoom = engine.received(length);
            }
            engine.run(nowNs, nowNs);
            // In turns, somewhat over the limit and well under it.
            nowNs += 1 + bytes * (phase / 4 % 3 == 0 ? 2_000_000_000L : 800_000_000L) / bytesPerSecond;
        }
    }

    private int writeFrame(int flow, int segments) {
        boolean ipv6 = flow % 3 == 2;
        byte[] headers = ipv6 ? IPV6 : IPV4;
        int start = engine.receiveOffset();
        int ports = start + headers.length - TCP_BYTES;
        buffer.put(start, headers).putInt(ports, flow).put(ports - 1, (byte) (flow / 2));
        if (segments > 1) {
            buffer.put(start + 1, (byte) (ipv6 ? 4 : 1)).putShort(start + 4, (short) SEGMENT_BYTES);
        }
        return headers.length + (segments == 1 && random.nextBoolean() ? 0 : segments * SEGMENT_BYTES);
    }
}
