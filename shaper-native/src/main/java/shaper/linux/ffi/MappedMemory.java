package shaper.linux.ffi;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import shaper.core.table.Memory;

/** Mappings that cost nothing until they are touched. Closing unmaps them all; a later access throws. */
public final class MappedMemory implements Memory, AutoCloseable {
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final int MAP_PRIVATE = 2;
    private static final int MAP_ANONYMOUS = 0x20;
    private static final int MAP_NORESERVE = 0x4000;
    private static final int MADV_HUGEPAGE = 14;
    private static final int MADV_NOHUGEPAGE = 15;

    /** Tables fill from the front. Small pages there keep a quiet daemon small; huge ones beyond spare TLB misses. */
    private static final int SMALL_PAGE_BYTES = 8 << 20;

    private final Arena arena = Arena.ofShared();

    @Override
    public ByteBuffer allocate(int bytes) {
        try {
            MemorySegment mapping = map(bytes, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
            // Advice only: a kernel without huge pages refuses it.
            Libc.call(Syscall.MADVISE, mapping.address(), Math.min(bytes, SMALL_PAGE_BYTES), MADV_NOHUGEPAGE);
            if (bytes > SMALL_PAGE_BYTES) {
                Libc.call(
                        Syscall.MADVISE, mapping.address() + SMALL_PAGE_BYTES, bytes - SMALL_PAGE_BYTES, MADV_HUGEPAGE);
            }
            return mapping.asByteBuffer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Maps the memory behind a descriptor, which the kernel goes on using. */
    public MemorySegment share(int fd, long offset, long bytes) throws IOException {
        return map(bytes, MAP_SHARED, fd, offset);
    }

    private MemorySegment map(long bytes, int flags, int fd, long offset) throws IOException {
        long address = Libc.call(Syscall.MMAP, 0, bytes, PROT_READ_WRITE, flags, fd, offset);
        Errno.check(address, "map " + bytes + " bytes of memory");
        return Downcalls.adopt(address, bytes, arena, () -> Libc.call(Syscall.MUNMAP, address, bytes, 0));
    }

    @Override
    public void close() {
        arena.close();
    }
}
