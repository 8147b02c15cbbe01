package shaper.linux.ffi;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** Links C functions. Every restricted call of the project that isn't particular to one library is here. */
@SuppressWarnings("restricted")
public final class Downcalls {
    /** A returned pointer whose target may be read at any offset, such as a C string. */
    public static final AddressLayout POINTER =
            ValueLayout.ADDRESS.withTargetLayout(MemoryLayout.sequenceLayout(Integer.MAX_VALUE, ValueLayout.JAVA_BYTE));

    private static final Linker LINKER = Linker.nativeLinker();

    private Downcalls() {}

    /** A function of the C library. */
    static MethodHandle libc(String name, FunctionDescriptor type, Linker.Option... options) {
        return link(LINKER.defaultLookup(), name, type, options);
    }

    /** A function of the C library whose handle takes a place for errno as its first argument. */
    static MethodHandle libcWithErrno(String name, FunctionDescriptor type, Linker.Option... options) {
        Linker.Option[] all = Arrays.copyOf(options, options.length + 1);
        all[options.length] = Linker.Option.captureCallState("errno");
        return libc(name, type, all);
    }

    public static MethodHandle link(
            SymbolLookup library, String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(library.findOrThrow(name), type, options);
    }

    /** Loads a shared library for the life of the process; throws IllegalArgumentException if it is missing. */
    public static SymbolLookup library(String soname) {
        return SymbolLookup.libraryLookup(soname, Arena.global());
    }

    /** Memory that C handed over, valid until {@code arena} closes, which calls {@code release}. */
    static MemorySegment adopt(long address, long bytes, Arena arena, Runnable release) {
        return MemorySegment.ofAddress(address).reinterpret(bytes, arena, _ -> release.run());
    }

    /** A C function throws nothing, so whatever its handle threw is unchecked, or a fault in the binding. */
    public static RuntimeException unexpected(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
    }

    /** Calls a function off the packet path, where boxing its arguments costs nothing that matters. */
    public static Object call(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable thrown) {
            throw unexpected(thrown);
        }
    }
}
