package shaper.linux.ffi;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Memory behind descriptors, which the kernel goes on using. Closing unmaps it all; a later access throws. */
public final class SharedMemory implements AutoCloseable {
    static final int PROT_READ_WRITE = 3;
    private static final int MAP_SHARED = 1;

    private final Arena arena = Arena.ofShared();

    public MemorySegment share(int fd, long offset, long bytes) throws IOException {
        long address = Libc.call(Syscall.MMAP, 0, bytes, PROT_READ_WRITE, MAP_SHARED, fd, offset);
        Errno.check(address, "map " + bytes + " bytes of memory");
        return CFunction.adopt(address, bytes, arena, () -> Libc.call(Syscall.MUNMAP, address, bytes, 0));
    }

    @Override
    public void close() {
        arena.close();
    }
}
