package shaper.core.packet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import shaper.core.table.Memory;

/**
 * The one buffer that all packets live in, as slots of four sizes. A slot is named by its offset.
 *
 * <p>A batch is read back to back into one large slot. A frame that must wait is copied to the smallest slot that fits,
 * unless it is large itself: then it ends the batch and keeps the slot that it was read into.
 *
 * <pre>
 *  0      4                    44   48          56   64
 *  | next | the Packet's fields |   | arrivalNs |    | frame ...
 * </pre>
 */
public final class PacketPool {
    /** The offset of no slot. */
    public static final int NONE = 0;

    /** Room for the largest frame, its tags and its virtio header. A read into less would be cut short in silence. */
    public static final int RECEIVE_BYTES = 65_664;

    private static final int SIZES = 4;

    private static final int NEXT = 0;
    private static final int ARRIVAL_NS = 48;
    private static final int DESCRIPTOR_BYTES = 64;

    private static final int LARGE = SIZES - 1;
    private static final int BATCH_BYTES = 32_768;
    private static final int[] SLOT_BYTES = {256, 1_728, 9_408, DESCRIPTOR_BYTES + BATCH_BYTES + RECEIVE_BYTES};

    /** Slots of each size, relative to the largest. */
    private static final int[] SLOT_RATIO = {128, 48, 6, 1};

    /** The buffer in network order, for frames. */
    private final ByteBuffer frames;

    /** The same memory in native order, for descriptors. */
    private final ByteBuffer descriptors;

    private final int[] capacity = new int[SIZES];
    private final int[] used = new int[SIZES];
    private final int[] regionEnd = new int[SIZES];
    private final int[] firstUntouched = new int[SIZES];
    private final int[] firstFree = new int[SIZES];
    private final int addedBytes;
    private int batchSlot;
    private int receiveOffset;

    public PacketPool(Memory memory, int largeSlots, int addedBytes) {
        this.addedBytes = addedBytes;
        int end = DESCRIPTOR_BYTES;
        for (int size = 0; size < SIZES; size++) {
            capacity[size] = largeSlots * SLOT_RATIO[size];
            firstUntouched[size] = end;
            end += capacity[size] * SLOT_BYTES[size];
            regionEnd[size] = end;
        }
        frames = memory.allocate(end).order(ByteOrder.BIG_ENDIAN);
        descriptors = frames.duplicate().order(ByteOrder.nativeOrder());
        batchSlot = allocate(LARGE);
        startBatch();
    }

    public ByteBuffer buffer() {
        return frames;
    }

    public Packet newView() {
        return new Packet(frames, addedBytes);
    }

    public void startBatch() {
        receiveOffset = batchSlot + DESCRIPTOR_BYTES;
    }

    public int receiveOffset() {
        return receiveOffset;
    }

    /** Steps past a frame that was read, and says whether the batch can take another. */
    public boolean received(int length) {
        receiveOffset += (length + 63) & -64;
        return sizeFor(length) != LARGE && receiveOffset - batchSlot <= DESCRIPTOR_BYTES + BATCH_BYTES;
    }

    /** Which size of slot a frame of this length waits in. */
    public static int sizeFor(int length) {
        int size = 0;
        while (size < LARGE && DESCRIPTOR_BYTES + length > SLOT_BYTES[size]) {
            size++;
        }
        return size;
    }

    private int sizeOf(int slot) {
        int size = 0;
        while (slot >= regionEnd[size]) {
            size++;
        }
        return size;
    }

    public int capacity(int size) {
        return capacity[size];
    }

    public int used(int size) {
        return used[size];
    }

    /** Gives a packet of the current batch a slot to wait in. The caller has checked that one of its size is free. */
    public int keep(Packet packet, long arrivalNs) {
        int size = sizeFor(packet.length);
        int slot = allocate(size);
        if (size == LARGE) {
            int fresh = slot;
            slot = batchSlot;
            batchSlot = fresh;
        } else {
            frames.put(slot + DESCRIPTOR_BYTES, frames, packet.start, packet.length);
            packet.start = slot + DESCRIPTOR_BYTES;
        }
        setNext(slot, NONE);
        descriptors.putLong(slot + ARRIVAL_NS, arrivalNs);
        store(slot, packet);
        return slot;
    }

    public void free(int slot) {
        int size = sizeOf(slot);
        setNext(slot, firstFree[size]);
        firstFree[size] = slot;
        used[size]--;
    }

    public void store(int slot, Packet packet) {
        descriptors
                .putInt(slot + 4, packet.start)
                .putInt(slot + 8, packet.length)
                .putInt(slot + 12, packet.networkOffset)
                .putInt(slot + 16, packet.transportOffset)
                .putInt(slot + 20, packet.payloadOffset)
                .putInt(slot + 24, packet.segments)
                .putInt(slot + 28, packet.segmentPayloadBytes)
                .putInt(slot + 32, packet.flags)
                .putInt(slot + 36, packet.datagram)
                .putInt(slot + 40, packet.earlyFragmentBytes);
    }

    public void load(int slot, Packet packet) {
        packet.start = descriptors.getInt(slot + 4);
        packet.length = descriptors.getInt(slot + 8);
        packet.networkOffset = descriptors.getInt(slot + 12);
        packet.transportOffset = descriptors.getInt(slot + 16);
        packet.payloadOffset = descriptors.getInt(slot + 20);
        packet.segments = descriptors.getInt(slot + 24);
        packet.segmentPayloadBytes = descriptors.getInt(slot + 28);
        packet.flags = descriptors.getInt(slot + 32);
        packet.datagram = descriptors.getInt(slot + 36);
        packet.earlyFragmentBytes = descriptors.getInt(slot + 40);
    }

    public long arrivalNs(int slot) {
        return descriptors.getLong(slot + ARRIVAL_NS);
    }

    public int next(int slot) {
        return descriptors.getInt(slot + NEXT);
    }

    public void setNext(int slot, int next) {
        descriptors.putInt(slot + NEXT, next);
    }

    private int allocate(int size) {
        if (used[size] == capacity[size]) {
            throw new IllegalStateException(
                    "all " + capacity[size] + " slots of " + SLOT_BYTES[size] + " B are in use");
        }
        used[size]++;
        int slot = firstFree[size];
        if (slot == NONE) {
            slot = firstUntouched[size];
            firstUntouched[size] += SLOT_BYTES[size];
        } else {
            firstFree[size] = next(slot);
        }
        return slot;
    }
}
