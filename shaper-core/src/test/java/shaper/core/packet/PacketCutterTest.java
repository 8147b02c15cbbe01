package shaper.core.packet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PacketCutterTest {
    /** A piece is dropped by cutting it and not sending it, so this covers every mix of sends and drops too. */
    @Property(tries = 500, seed = "1")
    void everyPieceIsWhatTheSenderWouldHaveBuiltForThoseSegments(@ForAll long seed) {
        Random random = new Random(seed);
        Frame frame = Frame.cuttable(random);
        Packet packet = frame.parse();
        PacketCutter cutter = new PacketCutter();
        int done = 0;
        while (packet.segments() > 0) {
            int count = packet.nearestCut(random.nextBoolean() ? 1 : random.nextInt(20));
            Frame expected = frame.slice(done, count);

            int length = cutter.cutFront(packet, count);
            if (Ecn.isCapable(packet) && random.nextInt(4) == 0) {
                Ecn.mark(packet);
                expected.ecn = 3;
            }
            byte[] piece = Arrays.copyOfRange(packet.buffer.array(), packet.start(), packet.start() + length);
            cutter.keepRest(packet, count);

            assertArrayEquals(expected.bytes(), piece);
            assertArrayEquals(expected.onWire(), finishChecksum(piece));
            done += count;
        }
        assertThat(done).isEqualTo(frame.segments());
    }

    /** What the kernel does with a frame whose checksum was left to it. */
    private static byte[] finishChecksum(byte[] piece) {
        ByteBuffer virtio = ByteBuffer.wrap(piece).order(ByteOrder.nativeOrder());
        byte[] frame = Arrays.copyOfRange(piece, Frame.VIRTIO_BYTES, piece.length);
        int start = virtio.getChar(6);
        return ByteBuffer.wrap(frame)
                .putChar(start + virtio.getChar(8), (char) ~Frame.sum(frame, start, frame.length))
                .array();
    }
}
