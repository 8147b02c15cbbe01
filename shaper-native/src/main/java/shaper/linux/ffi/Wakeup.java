package shaper.linux.ffi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A descriptor that any thread can make ready, to end another's wait on a {@link PollSet}. */
public final class Wakeup implements AutoCloseable {
    private static final MemorySegment ONE = Arena.global().allocateFrom(JAVA_LONG, 1);
    private static final MemorySegment DISCARDED = Arena.global().allocate(JAVA_LONG);

    private final int fd;

    public Wakeup() throws IOException {
        fd = Errno.check(Libc.call(Syscall.EVENTFD2, 0, Libc.O_CLOEXEC | Libc.O_NONBLOCK, 0), "make an eventfd");
    }

    public int fd() {
        return fd;
    }

    public void signal() {
        Libc.write(fd, ONE.address(), Long.BYTES);
    }

    public void clear() {
        Libc.read(fd, DISCARDED.address(), Long.BYTES);
    }

    @Override
    public void close() {
        Libc.close(fd);
    }
}
