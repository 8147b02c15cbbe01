package shaper.core.packet;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Each frame has a buffer of exactly its size, so a read or write outside it throws. */
class PacketFuzzTest {
    private static final int SHORTEST_FRAME = Frame.VIRTIO_BYTES + 14;

    @Test
    void survivesSeededDamage() {
        HostileFrames.damaged(new Random(1)).limit(30_000).forEach(frame -> {
            parser(frame);
            cutter(frame);
        });
    }

    @MethodSource("shaper.core.packet.HostileFrames#sound")
    @FuzzTest
    void parser(byte[] frame) {
        byte[] bytes = frame.clone();
        Packet packet = new Packet(ByteBuffer.wrap(bytes), 0);
        assertEquals(frame.length >= SHORTEST_FRAME, PacketParser.parse(packet, 0, frame.length, new FlowKey()));
        if (frame.length < SHORTEST_FRAME) {
            return;
        }
        assertTrue(SHORTEST_FRAME <= packet.networkOffset
                && packet.networkOffset <= packet.transportOffset
                && packet.transportOffset <= packet.payloadOffset
                && packet.segmentLength() <= frame.length);
        assertTrue(packet.frameBytes(packet.segments()) >= frame.length - Frame.VIRTIO_BYTES, "every byte is charged");
        assertArrayEquals(from(Frame.VIRTIO_BYTES, frame), from(Frame.VIRTIO_BYTES, bytes));
    }

    /** Whatever the parser calls cuttable comes out as the same flow, payload and charge. */
    @MethodSource("shaper.core.packet.HostileFrames#sound")
    @FuzzTest
    void cutter(byte[] frame) {
        if (frame.length < SHORTEST_FRAME) {
            return;
        }
        FlowKey key = new FlowKey();
        Packet packet = Frame.parse(frame, key);
        long unpaidBytes = packet.frameBytes(packet.segments());
        Random random = new Random(Arrays.hashCode(frame));
        PacketCutter cutter = new PacketCutter();
        ByteArrayOutputStream payload = new ByteArrayOutputStream();
        while (packet.segments() > 0) {
            int count = packet.nearestCut(random.nextInt(packet.segments() + 1));
            int end = packet.start() + cutter.cutFront(packet, count);
            if (Ecn.isCapable(packet)) {
                Ecn.mark(packet);
            }
            byte[] bytes = Arrays.copyOfRange(packet.buffer.array(), packet.start(), end);
            cutter.keepRest(packet, count);

            FlowKey pieceKey = new FlowKey();
            Packet piece = Frame.parse(bytes, pieceKey);
            assertEquals(Frame.fields(key), Frame.fields(pieceKey));
            assertEquals(count, piece.segments());
            unpaidBytes -= piece.frameBytes(count);
            payload.writeBytes(from(piece.payloadOffset, bytes));
        }
        assertEquals(0, unpaidBytes);
        assertArrayEquals(from(packet.payloadOffset, frame), payload.toByteArray());
    }

    private static byte[] from(int offset, byte[] bytes) {
        return Arrays.copyOfRange(bytes, offset, bytes.length);
    }
}
