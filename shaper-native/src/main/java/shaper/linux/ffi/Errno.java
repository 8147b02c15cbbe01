package shaper.linux.ffi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;

/** Error numbers. The bindings return them negated, as the kernel does, so that a routine one needs no exception. */
public final class Errno {
    public static final int EPERM = 1;
    public static final int EINTR = 4;
    public static final int EAGAIN = 11;
    public static final int EACCES = 13;
    public static final int EBUSY = 16;
    public static final int ENODEV = 19;
    public static final int EINVAL = 22;
    public static final int EBADFD = 77;
    public static final int EAFNOSUPPORT = 97;
    public static final int ENOBUFS = 105;

    private static final CFunction STRERROR = CFunction.libc("strerror");
    private static final long OFFSET = Linker.Option.captureStateLayout().byteOffset(PathElement.groupElement("errno"));
    private static final ThreadLocal<MemorySegment> CAPTURED =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

    private Errno() {}

    /** Returns a result that isn't negative; otherwise throws "cannot {@code action}: reason". */
    public static int check(long result, String action) throws SystemCallException {
        if (result < 0) {
            throw new SystemCallException(action, (int) -result);
        }
        return (int) result;
    }

    static String describe(int errno) {
        return CFunction.target(STRERROR.call(errno)).getString(0);
    }

    /** Where this thread's calls leave errno. */
    static MemorySegment place() {
        return CAPTURED.get();
    }

    /** The result of a call, with -1 replaced by the negated errno. */
    static long result(long returned, MemorySegment place) {
        return returned == -1 ? -place.get(JAVA_INT, OFFSET) : returned;
    }
}
