package shaper.linux.ffi;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Memory behind descriptors, which the kernel goes on using. Closing unmaps it all; a later access throws. */
public final class SharedMemory implements AutoCloseable {
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_SHARED = 1;

    private final Arena arena = Arena.ofShared();

    public MemorySegment share(int fd, long offset, long bytes) throws IOException {
        long address = map(0, bytes, MAP_SHARED, fd, offset);
        return CFunction.adopt(address, bytes, arena, () -> Libc.call(Syscall.MUNMAP, address, bytes, 0));
    }

    static long map(long at, long bytes, int flags, int fd, long offset) throws IOException {
        long address = Libc.call(Syscall.MMAP, at, bytes, PROT_READ_WRITE, flags, fd, offset);
        Errno.check(address, "map " + bytes + " bytes of memory");
        return address;
    }

    @Override
    public void close() {
        arena.close();
    }
}
