package shaper.linux.bpf;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import shaper.core.rule.Direction;
import shaper.linux.ffi.Errno;
import shaper.linux.ffi.Libc;

/** Attaches with a tcx link, from kernel 6.6. The link is a descriptor, so it goes when the process does. */
final class Tcx implements Attacher {
    private static final int BPF_TCX_INGRESS = 46;
    private static final int BPF_TCX_EGRESS = 47;
    private static final int BPF_F_BEFORE = 8;
    /** In struct bpf_link_info. */
    private static final int INFO_IFINDEX_OFFSET = 16;

    /** Asks for a link on no interface. Only a kernel that knows tcx gets as far as looking for it. */
    static boolean isSupported(int programFd) {
        return link(0, Direction.IN, programFd) == -Errno.ENODEV;
    }

    @Override
    public String name() {
        return "tcx";
    }

    @Override
    public Hook attach(int ifindex, Direction side, int programFd) throws IOException {
        return new LinkHook(Errno.check(link(ifindex, side, programFd), "attach a BPF program"));
    }

    private static int link(int ifindex, Direction side, int programFd) {
        try (Arena arena = Arena.ofConfined()) {
            // The start of struct bpf_link_create_opts: its size, then the flags.
            MemorySegment options = arena.allocateFrom(JAVA_LONG, 2 * Long.BYTES, BPF_F_BEFORE);
            return Libbpf.createLink(
                    programFd, ifindex, side == Direction.IN ? BPF_TCX_INGRESS : BPF_TCX_EGRESS, options);
        }
    }

    private record LinkHook(int fd) implements Hook {
        @Override
        public boolean isAttached() throws IOException {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment info = arena.allocate(INFO_IFINDEX_OFFSET + Long.BYTES, Long.BYTES);
                MemorySegment length = arena.allocateFrom(JAVA_INT, (int) info.byteSize());
                Errno.check(Libbpf.info(fd, info, length), "inspect a BPF link");
                return info.get(JAVA_INT, INFO_IFINDEX_OFFSET) != 0;
            }
        }

        @Override
        public void close() {
            Libc.close(fd);
        }
    }
}
