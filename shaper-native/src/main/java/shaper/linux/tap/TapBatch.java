package shaper.linux.tap;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import shaper.core.table.Memory;
import shaper.linux.ffi.Errno;
import shaper.linux.ffi.IoUring;

/**
 * Moves many frames to or from a TAP in one system call. It costs a copy, so it pays only for small frames, where it
 * carries about a third more of them. For one thread at a time.
 */
public final class TapBatch implements AutoCloseable {
    public static final int MAX_FRAMES = 32;
    public static final int SMALL_FRAME_BYTES = 2048;

    private static final int CACHE_LINE_BYTES = 64;

    private final Tap tap;
    private final IoUring uring;
    private final int readSlotBytes;
    private final MemorySegment readSlots;
    private final MemorySegment writeSlots;
    private final int[] readResults = new int[MAX_FRAMES];
    private final int[] writeLengths = new int[MAX_FRAMES];

    private int writes;
    private int writeBytes;
    private volatile long failedWrites;

    private TapBatch(Tap tap, IoUring uring, Memory memory, int maxFrameBytes) {
        this.tap = tap;
        this.uring = uring;
        // An odd number of lines, or the starts of all slots would compete for one set of the cache.
        readSlotBytes = (Math.ceilDiv(maxFrameBytes, CACHE_LINE_BYTES) | 1) * CACHE_LINE_BYTES;
        readSlots = MemorySegment.ofBuffer(memory.allocate(MAX_FRAMES * readSlotBytes));
        writeSlots = MemorySegment.ofBuffer(memory.allocate(MAX_FRAMES * SMALL_FRAME_BYTES));
    }

    /**
     * Empty where io_uring is forbidden, or can't use a TAP without waiting, as before kernel 6.4. It tries a read, so
     * it must come before packets are sent to the TAP.
     */
    public static Optional<TapBatch> open(Tap tap, Memory memory, int maxFrameBytes) {
        TapBatch batch;
        try {
            batch = new TapBatch(tap, new IoUring(MAX_FRAMES), memory, maxFrameBytes);
        } catch (IOException unavailable) {
            return Optional.empty();
        }
        batch.read(1);
        if (batch.readResults[0] < 0 && batch.readResults[0] != -Errno.EAGAIN) {
            batch.close();
            return Optional.empty();
        }
        return Optional.of(batch);
    }

    /** Makes this many reads, whose results wait for {@link #take}. */
    public void read(int frames) {
        for (int i = 0; i < frames; i++) {
            uring.addRead(tap.fd(), readSlots.address() + (long) i * readSlotBytes, readSlotBytes);
        }
        uring.submit();
        for (int i = 0; i < frames; i++) {
            readResults[i] = uring.result(i);
        }
    }

    /** Copies out one read's frame, and returns what {@link Tap#read} would have. */
    public int take(int index, MemorySegment to, int offset, int capacity) {
        int length = Math.min(readResults[index], capacity);
        MemorySegment.copy(readSlots, (long) index * readSlotBytes, to, offset, Math.max(length, 0));
        return length;
    }

    /** Keeps a small frame to be written at the next {@link #flush}. */
    public void write(MemorySegment from, int offset, int length) {
        MemorySegment.copy(from, offset, writeSlots, writeBytes, length);
        writeBytes += length;
        writeLengths[writes++] = length;
        if (writes == MAX_FRAMES) {
            flush();
        }
    }

    public void flush() {
        if (writes == 1) {
            count(tap.write(writeSlots.address(), writeBytes));
        } else if (writes > 1) {
            long address = writeSlots.address();
            for (int i = 0; i < writes; i++) {
                uring.addWrite(tap.fd(), address, writeLengths[i]);
                address += writeLengths[i];
            }
            uring.submit();
            for (int i = 0; i < writes; i++) {
                count(uring.result(i));
            }
        }
        writes = 0;
        writeBytes = 0;
    }

    /** Any thread may ask. */
    public long failedWrites() {
        return failedWrites;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes it.
    private void count(int writeResult) {
        if (writeResult < 0) {
            failedWrites++;
        }
    }

    @Override
    public void close() {
        uring.close();
    }
}
