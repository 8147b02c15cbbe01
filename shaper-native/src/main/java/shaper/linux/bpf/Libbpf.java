package shaper.linux.bpf;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import shaper.linux.ffi.CFunction;

/** The functions in use from libbpf 1.1. Those that return an int return a negated error number on failure. */
final class Libbpf {
    private static final String SONAME = "libbpf.so.1";

    private Libbpf() {}

    /** Must come first: it turns a missing library into a message. */
    static void checkInstalled() throws IOException {
        try {
            CFunction.library(SONAME);
        } catch (IllegalArgumentException e) {
            throw new IOException(SONAME + " is missing; install the package libbpf1", e);
        }
    }

    /** The object's address, or zero if the bytes are not one. They must stay in place until it is loaded. */
    static long open(MemorySegment elf) {
        return Functions.OPEN.call(elf.address(), elf.byteSize(), 0);
    }

    static int load(long object) {
        return (int) Functions.LOAD.call(object);
    }

    static void close(long object) {
        Functions.CLOSE.call(object);
    }

    static int programFd(long object, MemorySegment name) {
        return (int) Functions.PROGRAM_FD.call(Functions.FIND_PROGRAM.call(object, name.address()));
    }

    static int mapFd(long object, MemorySegment name) {
        return (int) Functions.MAP_FD.call(object, name.address());
    }

    static int createLink(int programFd, int ifindex, int attachType, MemorySegment options) {
        return (int) Functions.CREATE_LINK.call(programFd, ifindex, attachType, options.address());
    }

    static int info(int fd, MemorySegment info, MemorySegment length) {
        return (int) Functions.INFO.call(fd, info.address(), length.address());
    }

    static int update(int mapFd, MemorySegment key, MemorySegment value) {
        return (int) Functions.UPDATE.call(mapFd, key.address(), value.address(), 0);
    }

    static int delete(int mapFd, MemorySegment key) {
        return (int) Functions.DELETE.call(mapFd, key.address());
    }

    private static final class Functions {
        static final SymbolLookup LIBRARY = CFunction.library(SONAME);
        static final CFunction OPEN = find("bpf_object__open_mem");
        static final CFunction LOAD = find("bpf_object__load");
        static final CFunction CLOSE = find("bpf_object__close");
        static final CFunction FIND_PROGRAM = find("bpf_object__find_program_by_name");
        static final CFunction PROGRAM_FD = find("bpf_program__fd");
        static final CFunction MAP_FD = find("bpf_object__find_map_fd_by_name");
        static final CFunction CREATE_LINK = find("bpf_link_create");
        static final CFunction INFO = find("bpf_obj_get_info_by_fd");
        static final CFunction UPDATE = find("bpf_map_update_elem");
        static final CFunction DELETE = find("bpf_map_delete_elem");

        static {
            // Left alone, libbpf prints a page of its own for every failure.
            find("libbpf_set_print").call(0);
        }

        private static CFunction find(String name) {
            return CFunction.of(LIBRARY, name);
        }
    }
}
