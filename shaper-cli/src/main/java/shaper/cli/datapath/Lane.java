package shaper.cli.datapath;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;
import shaper.core.engine.Engine;
import shaper.core.engine.EngineConfig;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.table.Memory;
import shaper.linux.bpf.Ring;
import shaper.linux.ffi.Errno;
import shaper.linux.tap.Tap;
import shaper.linux.tap.TapBatch;

/** One direction of one interface: moves frames between its TAP and its engine. It belongs to one packet loop. */
final class Lane implements AutoCloseable {
    /** How long traffic is diverted after a heartbeat, and so the longest that a frozen daemon holds up the link. */
    static final long HEARTBEAT_LEASE_NS = 250_000_000;

    private static final int CARRIER_OFFSET = Tap.VIRTIO_HEADER_BYTES + 12;
    private static final byte VLAN_TYPE_HIGH_BYTE = (byte) 0x81;
    private static final int MAX_READS = TapBatch.MAX_FRAMES;
    private static final int MIN_BATCH_READS = 3;

    private final Tap tap;
    private final Ring ring;
    private final Engine engine;
    private final MemorySegment buffer;
    private final @Nullable TapBatch batch;

    private final Pace pace = new Pace();
    private long dueNs = Engine.NEVER;
    private boolean framesAreSmall;
    private volatile boolean broken;

    Lane(Tap tap, Ring ring, EngineConfig config, Memory memory, boolean offload) {
        this.tap = tap;
        this.ring = ring;
        engine = new Engine(config, memory, this::send, offload ? ring.leases() : null);
        buffer = MemorySegment.ofBuffer(engine.buffer().duplicate().clear());
        batch = TapBatch.open(tap, memory, Engine.RECEIVE_BYTES).orElse(null);
    }

    /**
     * Beats, reads what is waiting and sends what is due. Returns when to come back if nothing arrives.
     *
     * @param readable whether the last poll found the TAP ready
     */
    long work(long nowNs, boolean readable) {
        ring.divertUntil(nowNs + HEARTBEAT_LEASE_NS);
        int backlog = ring.backlog();
        if (backlog > 0 || readable) {
            // The count saves the read that would find nothing. Without one, the kernel has cut a packet up on its way.
            int reads = backlog > 0 ? Math.min(backlog, MAX_READS) : MAX_READS;
            int frames = receive(reads, batch != null && framesAreSmall && backlog >= MIN_BATCH_READS ? batch : null);
            // What was counted and can't be read was lost on the way.
            ring.finish(frames == 0 ? backlog : Math.min(frames, ring.backlog()));
        } else if (nowNs >= dueNs) {
            run(nowNs);
        }
        return dueNs;
    }

    /** Returns how many frames it took from the ring, all of which the engine has sent, queued or dropped. */
    private int receive(int reads, @Nullable TapBatch staged) {
        long waitingSinceNs = ring.oldestEnteredNs();
        if (staged != null) {
            staged.read(reads);
        }
        int frames = 0;
        long bytes = 0;
        for (int i = 0; i < reads; i++) {
            int offset = engine.receiveOffset();
            int length = staged != null
                    ? staged.take(i, buffer, offset, Engine.RECEIVE_BYTES)
                    : tap.read(buffer.address() + offset, Engine.RECEIVE_BYTES);
            if (length >= 0) {
                frames++;
                bytes += length;
                if (hasCarrier(offset) && !engine.received(length)) {
                    run(waitingSinceNs);
                }
            } else if (length == -Errno.EBADFD) {
                markBroken();
            } else if (length != -Errno.EAGAIN) {
                frames++; // The kernel could not describe this one in a virtio header, and has dropped it.
            } else if (staged == null) {
                break;
            }
        }
        framesAreSmall = bytes <= (long) frames * TapBatch.SMALL_FRAME_BYTES;
        run(waitingSinceNs);
        return frames;
    }

    /** A frame without the carrier is the TAP's own, such as a multicast report, and belongs to no interface. */
    private boolean hasCarrier(int offset) {
        return buffer.get(ValueLayout.JAVA_BYTE, (long) offset + CARRIER_OFFSET) == VLAN_TYPE_HIGH_BYTE;
    }

    private void run(long waitingSinceNs) {
        long nowNs = System.nanoTime();
        dueNs = engine.run(nowNs, Math.min(waitingSinceNs, nowNs));
        flushWrites();
    }

    private boolean send(int offset, int length) {
        if (batch != null && length <= TapBatch.SMALL_FRAME_BYTES) {
            batch.write(buffer, offset, length);
            return true;
        }
        flushWrites();
        return tap.write(buffer.address() + offset, length) >= 0;
    }

    private void flushWrites() {
        if (batch != null) {
            batch.flush();
        }
    }

    /** Whether more frames wait than one turn takes. */
    boolean isBehind() {
        return ring.backlog() >= MAX_READS;
    }

    /** Whether a fast queue is due again as soon as the engine ever asks. Call it after each turn's work. */
    boolean isStreamingFromQueue(long nowNs) {
        return pace.isFast(engine.releasedBytes(), nowNs) && engine.hasQueued() && dueNs - nowNs <= Engine.MIN_SLEEP_NS;
    }

    void install(RuleIndex<RuleAccount> rules) {
        engine.install(rules);
        run(Long.MAX_VALUE);
    }

    /** Sends what is queued, and from now on limits nothing. */
    void release() {
        engine.install(RuleIndex.empty());
        engine.flush(System.nanoTime());
        flushWrites();
    }

    /** Any thread may say that the TAP no longer carries packets. The loop then lets traffic bypass it. */
    void markBroken() {
        broken = true;
    }

    boolean isBroken() {
        return broken;
    }

    /** Packets lost between the interface and the engine, other than in the TAP's own ring. Any thread may ask. */
    long lostPackets() {
        return ring.overloaded() + (batch == null ? 0 : batch.failedWrites());
    }

    Tap tap() {
        return tap;
    }

    Ring ring() {
        return ring;
    }

    Engine engine() {
        return engine;
    }

    @Override
    public void close() {
        engine.retire();
        if (batch != null) {
            batch.close();
        }
    }
}
