package shaper.linux.ffi;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import shaper.core.table.Memory;

/** Buffers that cost nothing until they are touched. Once closed they read as zeros, and must not be written. */
public final class SparseMemory implements Memory, AutoCloseable {
    private static final int PROT_READ = 1;
    private static final int MAP_PRIVATE = 2;
    private static final int MAP_FIXED = 0x10;
    private static final int MAP_ANONYMOUS = 0x20;
    private static final int MAP_NORESERVE = 0x4000;
    private static final int MADV_HUGEPAGE = 14;
    private static final int MADV_NOHUGEPAGE = 15;
    private static final int MFD_CLOEXEC = 1;

    /** Tables fill from the front. Small pages there keep a quiet daemon small; huge ones beyond spare TLB misses. */
    private static final int SMALL_PAGE_BYTES = 8 << 20;

    private final List<MemorySegment> allocated = new ArrayList<>();

    @Override
    public ByteBuffer allocate(int bytes) {
        try {
            ByteBuffer buffer = mapEmptyFile(bytes);
            MemorySegment range = MemorySegment.ofBuffer(buffer);
            // A file's pages can't be huge ones, so ordinary memory takes its place under the buffer.
            Errno.check(blank(range), "map " + bytes + " bytes of memory");
            allocated.add(range);
            Errno.check(
                    Libc.call(Syscall.MPROTECT, range.address(), bytes, SharedMemory.PROT_READ_WRITE),
                    "reserve " + bytes + " bytes of memory");
            // Advice only: a kernel without huge pages refuses it.
            advise(range.asSlice(0, Math.min(bytes, SMALL_PAGE_BYTES)), MADV_NOHUGEPAGE);
            advise(range.asSlice(Math.min(bytes, SMALL_PAGE_BYTES)), MADV_HUGEPAGE);
            return buffer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The only buffer that Java makes without touching it or tying it to an arena. Checking an arena at every access
     * costs the engine a fifth of its speed. The collector unmaps this one, so no reader can outlive it.
     */
    private static ByteBuffer mapEmptyFile(int bytes) throws IOException {
        int fd;
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocateFrom("shaper").address();
            fd = Errno.check(Libc.call(Syscall.MEMFD_CREATE, name, MFD_CLOEXEC, 0), "make a file in memory");
        }
        try (FileChannel file = FileChannel.open(Path.of("/proc/self/fd/" + fd), READ, WRITE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
        } finally {
            Libc.close(fd);
        }
    }

    /** Read-only, which counts against no limit on memory. A mapping that was refused could leave a hole. */
    private static long blank(MemorySegment range) {
        int flags = MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS | MAP_NORESERVE;
        return Libc.call(Syscall.MMAP, range.address(), range.byteSize(), PROT_READ, flags, -1, 0);
    }

    private static void advise(MemorySegment range, int advice) {
        Libc.call(Syscall.MADVISE, range.address(), range.byteSize(), advice);
    }

    @Override
    public void close() {
        allocated.forEach(SparseMemory::blank);
        allocated.clear();
    }
}
