package shaper.linux.ffi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Several reads or writes in one system call. None of them may wait, so the kernel does them in order inside
 * {@link #submit}, and never touches the queues at another time. For one thread at a time.
 */
public final class IoUring implements AutoCloseable {
    private static final byte IORING_OP_READ = 22;
    private static final byte IORING_OP_WRITE = 23;
    private static final int RWF_NOWAIT = 8;
    private static final int IORING_ENTER_GETEVENTS = 1;
    private static final long IORING_OFF_SQES = 0x10000000L;

    private static final int PARAMS_BYTES = 120;
    private static final int PARAMS_SQ_TAIL = 44;
    private static final int PARAMS_SQ_ARRAY = 64;
    private static final int PARAMS_CQ_HEAD = 80;
    private static final int PARAMS_CQ_CQES = 100;
    private static final int SQE_BYTES = 64;
    private static final int SQE_FD = 4;
    private static final int SQE_ADDRESS = 16;
    private static final int SQE_LENGTH = 24;
    private static final int SQE_RW_FLAGS = 28;
    private static final int CQE_BYTES = 16;
    private static final int CQE_RESULT = 8;

    private final SharedMemory mappings = new SharedMemory();
    private final int fd;
    private final int capacity;
    private final MemorySegment queues;
    private final MemorySegment requests;
    private final int requestTailOffset;
    private final int resultHeadOffset;
    private final int resultsOffset;

    private int added;
    private int submitted;
    private int firstResult;

    /** {@code capacity} is a power of two. Throws where io_uring is missing or forbidden, as in many containers. */
    public IoUring(int capacity) throws IOException {
        this.capacity = capacity;
        MemorySegment params = Arena.ofAuto().allocate(PARAMS_BYTES, Long.BYTES);
        fd = Errno.check(Libc.call(Syscall.IO_URING_SETUP, capacity, params.address(), 0), "set up io_uring");
        requestTailOffset = params.get(JAVA_INT, PARAMS_SQ_TAIL);
        resultHeadOffset = params.get(JAVA_INT, PARAMS_CQ_HEAD);
        resultsOffset = params.get(JAVA_INT, PARAMS_CQ_CQES);
        long indexesOffset = params.get(JAVA_INT, PARAMS_SQ_ARRAY);
        try {
            // One mapping holds both queues, with the requests' indexes last.
            queues = mappings.share(fd, 0, indexesOffset + (long) capacity * Integer.BYTES);
            requests = mappings.share(fd, IORING_OFF_SQES, (long) capacity * SQE_BYTES);
        } catch (IOException e) {
            close();
            throw e;
        }
        for (int i = 0; i < capacity; i++) {
            queues.set(JAVA_INT, indexesOffset + (long) i * Integer.BYTES, i);
        }
    }

    public void addRead(int from, long address, int bytes) {
        add(IORING_OP_READ, from, address, bytes);
    }

    public void addWrite(int to, long address, int bytes) {
        add(IORING_OP_WRITE, to, address, bytes);
    }

    /** Does what was added since the last call, which must be no more than the capacity. */
    public void submit() {
        firstResult = submitted;
        queues.set(JAVA_INT, resultHeadOffset, firstResult);
        queues.set(JAVA_INT, requestTailOffset, added);
        while (submitted != added) {
            long taken = Libc.call(
                    Syscall.IO_URING_ENTER, fd, added - submitted, added - firstResult, IORING_ENTER_GETEVENTS, 0, 0);
            if (taken < 0 && taken != -Errno.EINTR && taken != -Errno.EAGAIN) {
                throw new UncheckedIOException(new SystemCallException("submit to io_uring", (int) -taken));
            }
            submitted += (int) Math.max(taken, 0);
        }
    }

    /** What the read or write at this place in the last submission returned. */
    public int result(int index) {
        int slot = (firstResult + index) & (2 * capacity - 1);
        return queues.get(JAVA_INT, resultsOffset + (long) slot * CQE_BYTES + CQE_RESULT);
    }

    private void add(byte operation, int target, long address, int bytes) {
        long request = (long) (added++ & (capacity - 1)) * SQE_BYTES;
        requests.set(JAVA_BYTE, request, operation);
        requests.set(JAVA_INT, request + SQE_FD, target);
        requests.set(JAVA_LONG, request + SQE_ADDRESS, address);
        requests.set(JAVA_INT, request + SQE_LENGTH, bytes);
        requests.set(JAVA_INT, request + SQE_RW_FLAGS, RWF_NOWAIT);
    }

    @Override
    public void close() {
        mappings.close();
        Libc.close(fd);
    }
}
