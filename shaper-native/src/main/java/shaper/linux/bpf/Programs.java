package shaper.linux.bpf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ThreadLocalRandom;
import shaper.core.rule.Direction;
import shaper.linux.ffi.Errno;
import shaper.linux.ffi.SharedMemory;
import shaper.linux.link.Link;

/** One loaded copy of the BPF programs and their maps, for one interface. It diverts nothing until told to. */
public final class Programs implements AutoCloseable {
    private static final String OBJECT = "divert.bpf.o";
    /** Class ids, the usual source of a tc_index, are seldom this high. */
    private static final int LOWEST_COOKIE = 0x8000;

    private final SharedMemory mapping = new SharedMemory();
    private final long object;
    private final MemorySegment shared;
    private final int prefixesFd;

    public Programs() throws IOException {
        Libbpf.checkInstalled();
        try (Arena arena = Arena.ofConfined();
                InputStream elf = requireNonNull(Programs.class.getResourceAsStream(OBJECT), OBJECT)) {
            object = Libbpf.open(arena.allocateFrom(JAVA_BYTE, elf.readAllBytes()));
            if (object == 0) {
                throw new IOException("libbpf cannot read shaper's BPF programs; it must be version 1.1 or later");
            }
            try {
                Errno.check(Libbpf.load(object), "load the BPF programs");
                prefixesFd = Libbpf.mapFd(object, arena.allocateFrom("shaper_prefixes"));
                shared = mapping.share(
                        Libbpf.mapFd(object, arena.allocateFrom("shaper_shared")), 0, Layout.SHARED_MISSES);
            } catch (IOException e) {
                Libbpf.close(object);
                throw e;
            }
        }
    }

    /** Says which interface packets go back to. It must come before any program is attached. */
    public void serve(Link link) {
        shared.set(JAVA_LONG, Layout.SHARED_IFINDEX, link.index());
        shared.set(JAVA_LONG, Layout.SHARED_HAS_ETHERNET, link.framing() == Link.Framing.ETHERNET ? 1 : 0);
        shared.set(JAVA_LONG, Layout.SHARED_COOKIE, ThreadLocalRandom.current().nextInt(LOWEST_COOKIE, 1 << 16));
    }

    /** The program for the interface itself. */
    public int divertFd(Direction direction) {
        return programFd(direction == Direction.IN ? "shaper_in" : "shaper_out");
    }

    /** The program for the ingress of this direction's TAP. */
    public int returnFd(Direction direction) {
        return programFd(direction == Direction.IN ? "shaper_back_in" : "shaper_back_out");
    }

    /** Points a direction at its TAP. Call it once for each. */
    public Ring ring(Direction direction, int tapIndex) throws IOException {
        long offset = Layout.SHARED_LANES + (long) direction.ordinal() * Layout.LANE_BYTES;
        return new Ring(shared.asSlice(offset, Layout.LANE_BYTES), tapIndex);
    }

    /** The only writer of one of the filters. Call it once for each. */
    public CoarseFilter filter(FilterId id) {
        long offset = Layout.SHARED_FILTERS + (long) id.index * Layout.FILTER_BYTES;
        return new CoarseFilter(shared.asSlice(offset, Layout.FILTER_BYTES), prefixesFd, id);
    }

    private int programFd(String name) {
        try (Arena arena = Arena.ofConfined()) {
            return Libbpf.programFd(object, arena.allocateFrom(name));
        }
    }

    @Override
    public void close() {
        mapping.close();
        Libbpf.close(object);
    }
}
