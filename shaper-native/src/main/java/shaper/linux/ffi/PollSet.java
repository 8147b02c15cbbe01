package shaper.linux.ffi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Descriptors that one thread waits on, with a timeout in nanoseconds and no allocation. */
public final class PollSet {
    private static final int TIMESPEC_BYTES = 16;
    private static final int POLLFD_BYTES = 8;
    private static final int EVENTS_OFFSET = 4;
    private static final int REVENTS_OFFSET = 6;
    private static final short POLLIN = 1;
    private static final long SECOND_NS = 1_000_000_000;

    /** A timespec, then the pollfds. */
    private final MemorySegment memory;

    private final int count;

    public PollSet(int... fds) {
        count = fds.length;
        memory = Arena.ofAuto().allocate(offset(count), Long.BYTES);
        for (int i = 0; i < count; i++) {
            memory.set(JAVA_INT, offset(i), fds[i]);
            memory.set(JAVA_SHORT, offset(i) + EVENTS_OFFSET, POLLIN);
        }
    }

    /** Returns when a descriptor is ready, the time is up, or a signal arrives. */
    public void await(long timeoutNs) throws IOException {
        long waitNs = Math.max(timeoutNs, 0);
        memory.set(JAVA_LONG, 0, waitNs / SECOND_NS);
        memory.set(JAVA_LONG, Long.BYTES, waitNs % SECOND_NS);
        long result = Libc.call(Syscall.PPOLL, memory.address() + TIMESPEC_BYTES, count, memory.address());
        if (result != -Errno.EINTR) {
            Errno.check(result, "wait for input");
        }
    }

    /** Whether the last wait found input or an error on the descriptor at this index. */
    public boolean isReady(int index) {
        return memory.get(JAVA_SHORT, offset(index) + REVENTS_OFFSET) != 0;
    }

    private static long offset(int index) {
        return TIMESPEC_BYTES + (long) index * POLLFD_BYTES;
    }
}
