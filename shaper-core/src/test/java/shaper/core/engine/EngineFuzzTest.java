package shaper.core.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;
import shaper.core.match.RuleIndex;
import shaper.core.packet.FlowKey;
import shaper.core.packet.Frame;
import shaper.core.packet.HostileFrames;
import shaper.core.packet.Packet;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.Direction;
import shaper.core.rule.Rates;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;
import shaper.core.schedule.DropCause;

/**
 * Feeds an engine any frames at all under a total on all traffic. An input is a series of steps, each
 *
 * <pre>
 *  0        1         2                  3        5
 *  | copies | pauseMs | padding / 256 B | length | virtio header, frame ...
 * </pre>
 */
class EngineFuzzTest {
    private static final int STEP_HEADER_BYTES = 5;
    private static final int MAX_STEPS = 12;
    private static final long RATE = 100_000;
    /** The default burst of two frames, and one piece. */
    private static final long DEPTH_BYTES = 3 * Packet.FRAME_BYTES;
    /** Link control has four kinds, each with a bucket of its own. */
    private static final long CONTROL_RATE = 4 * 8_000;

    private static final long CONTROL_DEPTH_BYTES = 4 * (16_000 + Packet.FRAME_BYTES);
    private static final byte[] PADDING = new byte[1 << 16];
    private static final List<ByteBuffer> RECYCLED = new ArrayList<>();
    private static final byte[] ZEROS = new byte[4 << 20];

    static {
        new Random(1).nextBytes(PADDING);
    }

    static Stream<byte[]> seeds() {
        Random random = new Random(1);
        return HostileFrames.sound().map(frame -> steps(Stream.of(frame, frame), random));
    }

    @Test
    void survivesSeededDamage() {
        Random random = new Random(2);
        for (int i = 0; i < 40; i++) {
            engine(steps(HostileFrames.damaged(random).limit(MAX_STEPS), random));
        }
    }

    @MethodSource("seeds")
    @FuzzTest
    void engine(byte[] input) {
        assertEquals(new Run(0).play(input), new Run(-1).play(input), "the bytes beyond a frame change nothing");
    }

    private static byte[] steps(Stream<byte[]> frames, Random random) {
        ByteArrayOutputStream input = new ByteArrayOutputStream();
        frames.forEach(frame -> {
            input.write(random.nextInt(256));
            input.write(random.nextBoolean() ? 0 : random.nextInt(256));
            input.write(random.nextInt(4) == 0 ? random.nextInt(256) : 0);
            input.writeBytes(ByteBuffer.allocate(2).putChar((char) frame.length).array());
            input.writeBytes(frame);
        });
        return input.toByteArray();
    }

    /** The excess over a rate in the worst interval that ends now. */
    private static final class Excess {
        private double bytes;
        private long lastNs;

        double add(long cost, long rate, long nowNs) {
            bytes = Math.max(bytes - rate * ((nowNs - lastNs) / 1e9), 0) + cost;
            lastNs = nowNs;
            return bytes;
        }
    }

    private static final class Run {
        private final byte[] beyond = new byte[64];
        private final List<String> given = new ArrayList<>();
        private final CRC32 output = new CRC32();
        private final Excess limited = new Excess();
        private final Excess all = new Excess();
        private final Engine engine;
        private int buffers;
        private long nowNs = 1_000_000_000;
        private long dueNs = Engine.NEVER;
        private long received;
        private long sent;
        private long longestUncutBytes;
        private long longestWaitNs = 1_000_000_000;

        Run(int byteBeyondFrames) {
            Arrays.fill(beyond, (byte) byteBeyondFrames);
            engine = new Engine(new EngineConfig(Direction.OUT, 0, 8, 1), this::allocate, this::send);
            Rule total = Rule.named("all", "eth0")
                    .rates(Scope.TOTAL, Rates.both(Unit.BYTES, RATE))
                    .build();
            engine.install(RuleIndex.<RuleAccount>empty().with(total, new RuleAccount()));
        }

        /** Returns a checksum of all that was sent. */
        long play(byte[] input) {
            ByteBuffer steps = ByteBuffer.wrap(input);
            while (steps.remaining() >= STEP_HEADER_BYTES && given.size() < MAX_STEPS) {
                int copies = 1 + (steps.get() & 0x1f);
                long pauseNs = (steps.get() & 0xff) * 1_000_000L;
                int padding = (steps.get() & 0xff) * 256;
                int length = Math.min(steps.getChar(), steps.remaining());
                byte[] frame = new byte[Math.min(length + padding, Engine.RECEIVE_BYTES - beyond.length)];
                steps.get(frame, 0, length);
                System.arraycopy(PADDING, 0, frame, length, frame.length - length);
                receive(frame, copies);
                long untilNs = nowNs + pauseNs;
                while (dueNs <= untilNs) {
                    runAt(dueNs);
                }
                nowNs = untilNs;
            }
            for (long deadlineNs = nowNs + longestWaitNs; engine.counters().queued() > 0; runAt(dueNs)) {
                assertTrue(dueNs < deadlineNs, "what waits leaves in the time that the rate needs");
            }
            EngineCounters counters = engine.counters();
            assertEquals(received, counters.received());
            assertEquals(sent, counters.sent());
            assertEquals(received, sent + counters.limitDrops() + counters.overloadDrops());
            assertEquals(0, counters.dropped().get(DropCause.STALE));
            return output.getValue();
        }

        private void receive(byte[] frame, int copies) {
            given.add(new String(frame, ISO_8859_1));
            int segments = 1;
            if (frame.length >= 24) {
                Packet packet = Frame.parse(frame, new FlowKey());
                segments = packet.segments();
                longestUncutBytes = Math.max(longestUncutBytes, packet.frameBytes(packet.nearestCut(1)));
                longestWaitNs += copies * packet.frameBytes(segments) * (1_000_000_000 / RATE);
            }
            for (int copy = 0; copy < copies; copy++) {
                int offset = engine.receiveOffset();
                engine.buffer().put(offset, frame).put(offset + frame.length, beyond);
                received += segments;
                if (!engine.received(frame.length) || copy == copies - 1) {
                    runAt(nowNs);
                }
            }
        }

        private void runAt(long timeNs) {
            nowNs = timeNs;
            for (int runs = 0; (dueNs = engine.run(nowNs, nowNs)) <= nowNs; runs++) {
                assertTrue(runs < 10_000, "the engine gets to the end of what is due");
            }
        }

        private boolean send(int offset, int length) {
            byte[] frame = new byte[length];
            engine.buffer().get(offset, frame);
            output.update(frame);
            Packet packet = Frame.parse(frame, new FlowKey());
            sent += packet.segments();

            int payloadBytes = packet.payloadBytes(packet.segments());
            String payload = new String(frame, length - payloadBytes, payloadBytes, ISO_8859_1);
            assertTrue(given.stream().anyMatch(whole -> whole.contains(payload)), "no payload is overwritten");

            long cost = packet.frameBytes(packet.segments());
            long slackBytes = DEPTH_BYTES + Math.max(longestUncutBytes, Packet.FRAME_BYTES);
            assertTrue(
                    limited.add(packet.linkControl() == null ? cost : 0, RATE, nowNs) <= slackBytes, "the limit holds");
            assertTrue(
                    all.add(cost, RATE + CONTROL_RATE, nowNs) <= slackBytes + CONTROL_DEPTH_BYTES,
                    "link control keeps to its allowance");
            return true;
        }

        /** New memory for each input would take all the time. The packet pool is too large to clear, and needn't be. */
        private ByteBuffer allocate(int bytes) {
            if (buffers == RECYCLED.size()) {
                RECYCLED.add(ByteBuffer.allocateDirect(bytes));
            }
            return RECYCLED.get(buffers++).duplicate().put(0, ZEROS, 0, bytes <= ZEROS.length ? bytes : 0);
        }
    }
}
