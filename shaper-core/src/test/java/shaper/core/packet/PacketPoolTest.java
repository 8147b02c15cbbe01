package shaper.core.packet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import shaper.core.rule.Protocols;

class PacketPoolTest {
    /** Frames at both sides of each slot size, and the largest that a read can give. */
    private static final int[] LENGTHS = {64, 192, 193, 1664, 1665, 9344, 9345, PacketPool.RECEIVE_BYTES};

    private record Kept(int slot, long arrivalNs, ByteBuffer bytes, Packet view) {}

    @Property(tries = 10, seed = "1")
    void aWaitingPacketIsUntouchedByLaterBatches(@ForAll long seed) {
        Random random = new Random(seed);
        PacketPool pool = new PacketPool(ByteBuffer::allocateDirect, 4, 0);
        List<Kept> waiting = new ArrayList<>();
        for (int round = 0; round < 60; round++) {
            for (Kept read : readBatch(pool, random)) {
                int size = PacketPool.sizeFor(read.view.length());
                if (pool.used(size) < pool.capacity(size)) {
                    waiting.add(new Kept(pool.keep(read.view, read.arrivalNs), read.arrivalNs, read.bytes, read.view));
                }
            }
            while (!waiting.isEmpty() && (round == 59 || random.nextInt(5) > 0)) {
                Kept kept = waiting.remove(random.nextInt(waiting.size()));
                Packet loaded = pool.newView();
                pool.load(kept.slot, loaded);
                assertThat(pool.buffer().slice(loaded.start(), loaded.length())).isEqualTo(kept.bytes);
                assertThat(describe(loaded)).isEqualTo(describe(kept.view));
                assertThat(pool.arrivalNs(kept.slot)).isEqualTo(kept.arrivalNs);
                pool.free(kept.slot);
            }
        }
        assertThat(List.of(pool.used(0), pool.used(1), pool.used(2), pool.used(3)))
                .containsExactly(0, 0, 0, 1);
    }

    @Test
    void aFullPoolNeverHandsOutASlotTwice() {
        PacketPool pool = new PacketPool(ByteBuffer::allocateDirect, 1, 0);
        Packet packet = pool.newView();
        PacketParser.parse(packet, pool.receiveOffset(), 20_000, new FlowKey());
        assertThatIllegalStateException().isThrownBy(() -> pool.keep(packet, 0));
    }

    private static List<Kept> readBatch(PacketPool pool, Random random) {
        List<Kept> batch = new ArrayList<>();
        pool.startBatch();
        int length;
        do {
            length = LENGTHS[random.nextInt(random.nextInt(LENGTHS.length) + 1)];
            Frame frame = new Frame(false, Protocols.TCP, length - 64).gso(random.nextInt(1500));
            frame.sequence = random.nextInt();
            byte[] bytes = frame.bytes();
            // A read may write anywhere in the room that it is given.
            pool.buffer()
                    .put(pool.receiveOffset(), new byte[PacketPool.RECEIVE_BYTES])
                    .put(pool.receiveOffset(), bytes);
            Packet view = pool.newView();
            PacketParser.parse(view, pool.receiveOffset(), length, new FlowKey());
            batch.add(new Kept(PacketPool.NONE, random.nextLong(), Frame.parse(bytes, new FlowKey()).buffer, view));
        } while (pool.received(length));
        return batch;
    }

    private static List<Integer> describe(Packet packet) {
        return List.of(
                packet.networkOffset, packet.transportOffset, packet.segments(), packet.segmentLength(), packet.flags);
    }
}
