package shaper.linux.ffi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * A C function that takes up to seven integers or pointers. On x86-64 and arm64 those all travel as 64-bit words, and a
 * function ignores any that it doesn't take. So one handle serves every function, and only one is linked at start.
 *
 * <p>Pointers are plain addresses, which spares the packet path the liveness checks on a segment. The caller keeps the
 * memory alive for the length of the call, and casts a result that is an {@code int}.
 */
@SuppressWarnings("restricted")
public record CFunction(MemorySegment code) {
    private static final int ARGUMENTS = 7;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(
                            JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.firstVariadicArg(1),
                    Linker.Option.captureCallState("errno"));

    /** A function of the C library. */
    static CFunction libc(String name) {
        return of(Linker.nativeLinker().defaultLookup(), name);
    }

    public static CFunction of(SymbolLookup library, String name) {
        return new CFunction(library.findOrThrow(name));
    }

    /** Loads a shared library for the life of the process; throws IllegalArgumentException if it is missing. */
    public static SymbolLookup library(String soname) {
        return SymbolLookup.libraryLookup(soname, Arena.global());
    }

    /** What a returned pointer points to, which may be read at any offset. */
    static MemorySegment target(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE);
    }

    /** Memory that C handed over, valid until {@code arena} closes, which calls {@code release}. */
    static MemorySegment adopt(long address, long bytes, Arena arena, Runnable release) {
        return MemorySegment.ofAddress(address).reinterpret(bytes, arena, _ -> release.run());
    }

    /** For calls off the packet path, since it allocates. */
    public long call(long... arguments) {
        long[] all = Arrays.copyOf(arguments, ARGUMENTS);
        return callKeepingErrno(Errno.place(), all[0], all[1], all[2], all[3], all[4], all[5], all[6]);
    }

    long callKeepingErrno(MemorySegment errno, long a, long b, long c, long d, long e, long f, long g) {
        try {
            return (long) CALL.invokeExact(code, errno, a, b, c, d, e, f, g);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new IllegalStateException("a C function throws nothing", impossible);
        }
    }
}
