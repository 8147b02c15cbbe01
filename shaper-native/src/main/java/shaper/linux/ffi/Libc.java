package shaper.linux.ffi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * System calls, made through libc's {@code syscall}. One handle serves them all, so only one is linked at start and the
 * compiler has one to warm. Every result is the kernel's: a negative one is an error number.
 *
 * <p>Pointers travel as plain addresses, which spares the packet path the liveness checks on a segment. The caller keeps
 * the memory alive for the length of the call.
 */
public final class Libc {
    public static final int O_RDWR = 2;
    public static final int O_NONBLOCK = 0x800;
    public static final int O_CLOEXEC = 0x80000;

    private static final MethodHandle SYSCALL = Downcalls.libcWithErrno(
            "syscall",
            FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.firstVariadicArg(1));

    private Libc() {}

    public static long call(Syscall syscall, long a, long b, long c, long d, long e, long f) {
        MemorySegment errno = Errno.place();
        try {
            return Errno.result((long) SYSCALL.invokeExact(errno, syscall.number(), a, b, c, d, e, f), errno);
        } catch (Throwable thrown) {
            throw Downcalls.unexpected(thrown);
        }
    }

    public static long call(Syscall syscall, long a, long b, long c) {
        return call(syscall, a, b, c, 0, 0, 0);
    }

    public static int read(int fd, long address, int bytes) {
        return (int) call(Syscall.READ, fd, address, bytes);
    }

    public static int write(int fd, long address, int bytes) {
        return (int) call(Syscall.WRITE, fd, address, bytes);
    }

    /** Linux releases the descriptor whatever close returns, so there is nothing to report. */
    public static void close(int fd) {
        call(Syscall.CLOSE, fd, 0, 0);
    }
}
