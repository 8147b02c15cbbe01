package shaper.linux.bpf;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import shaper.linux.ffi.Downcalls;

/** The functions in use from libbpf 1.1. Those that return an int return a negated error number on failure. */
final class Libbpf {
    private static final String SONAME = "libbpf.so.1";

    private Libbpf() {}

    /** Must come first: it turns a missing library into a message. */
    static void checkInstalled() throws IOException {
        try {
            Downcalls.library(SONAME);
        } catch (IllegalArgumentException e) {
            throw new IOException(SONAME + " is missing; install the package libbpf1", e);
        }
    }

    /** Null if the bytes are not a BPF object. They must stay in place until it is loaded. */
    static MemorySegment open(MemorySegment elf) {
        return (MemorySegment) Downcalls.call(Handles.OPEN, elf, elf.byteSize(), MemorySegment.NULL);
    }

    static int load(MemorySegment object) {
        return (int) Downcalls.call(Handles.LOAD, object);
    }

    static void close(MemorySegment object) {
        Downcalls.call(Handles.CLOSE, object);
    }

    static int programFd(MemorySegment object, MemorySegment name) {
        return (int) Downcalls.call(Handles.PROGRAM_FD, Downcalls.call(Handles.FIND_PROGRAM, object, name));
    }

    static int mapFd(MemorySegment object, MemorySegment name) {
        return (int) Downcalls.call(Handles.MAP_FD, object, name);
    }

    static int createLink(int programFd, int ifindex, int attachType, MemorySegment options) {
        return (int) Downcalls.call(Handles.CREATE_LINK, programFd, ifindex, attachType, options);
    }

    static int info(int fd, MemorySegment info, MemorySegment length) {
        return (int) Downcalls.call(Handles.INFO, fd, info, length);
    }

    static int update(int mapFd, MemorySegment key, MemorySegment value) {
        try {
            return (int) Handles.UPDATE.invokeExact(mapFd, key, value, 0L);
        } catch (Throwable thrown) {
            throw Downcalls.unexpected(thrown);
        }
    }

    static int delete(int mapFd, MemorySegment key) {
        try {
            return (int) Handles.DELETE.invokeExact(mapFd, key);
        } catch (Throwable thrown) {
            throw Downcalls.unexpected(thrown);
        }
    }

    private static final class Handles {
        static final SymbolLookup LIBRARY = Downcalls.library(SONAME);
        static final MethodHandle OPEN = link("bpf_object__open_mem", ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
        static final MethodHandle LOAD = link("bpf_object__load", JAVA_INT, ADDRESS);
        static final MethodHandle CLOSE =
                Downcalls.link(LIBRARY, "bpf_object__close", FunctionDescriptor.ofVoid(ADDRESS));
        static final MethodHandle FIND_PROGRAM = link("bpf_object__find_program_by_name", ADDRESS, ADDRESS, ADDRESS);
        static final MethodHandle PROGRAM_FD = link("bpf_program__fd", JAVA_INT, ADDRESS);
        static final MethodHandle MAP_FD = link("bpf_object__find_map_fd_by_name", JAVA_INT, ADDRESS, ADDRESS);
        static final MethodHandle CREATE_LINK =
                link("bpf_link_create", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS);
        static final MethodHandle INFO = link("bpf_obj_get_info_by_fd", JAVA_INT, JAVA_INT, ADDRESS, ADDRESS);
        static final MethodHandle UPDATE = link("bpf_map_update_elem", JAVA_INT, JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG);
        static final MethodHandle DELETE = link("bpf_map_delete_elem", JAVA_INT, JAVA_INT, ADDRESS);

        static {
            // Left alone, libbpf prints a page of its own for every failure.
            Downcalls.call(
                    Downcalls.link(LIBRARY, "libbpf_set_print", FunctionDescriptor.ofVoid(ADDRESS)),
                    MemorySegment.NULL);
        }

        private static MethodHandle link(String name, MemoryLayout result, MemoryLayout... arguments) {
            return Downcalls.link(LIBRARY, name, FunctionDescriptor.of(result, arguments));
        }
    }
}
