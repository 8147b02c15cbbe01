package shaper.linux.ffi;

import java.lang.foreign.MemorySegment;

/** System calls, made through libc's {@code syscall}. Every result is the kernel's: a negative one is an error number. */
public final class Libc {
    public static final int O_RDWR = 2;
    public static final int O_NONBLOCK = 0x800;
    public static final int O_CLOEXEC = 0x80000;

    private static final CFunction SYSCALL = CFunction.libc("syscall");

    private Libc() {}

    public static long call(Syscall syscall, long a, long b, long c, long d, long e, long f) {
        MemorySegment errno = Errno.place();
        return Errno.result(SYSCALL.callKeepingErrno(errno, syscall.number(), a, b, c, d, e, f), errno);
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
