package shaper.linux.link;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import shaper.linux.ffi.Errno;
import shaper.linux.ffi.Libc;
import shaper.linux.ffi.Syscall;

/**
 * A descriptor that becomes ready when an interface, qdisc or filter changes. It doesn't say which: the reader asks for
 * the present state, so events that were lost or came out of order do no harm.
 */
public final class LinkEvents implements AutoCloseable {
    private static final int RTMGRP_LINK = 1;
    private static final int RTMGRP_TC = 8;
    private static final int MAX_DISCARDED = 4096;

    /** A sockaddr_nl, and afterwards the place where events are cut short. */
    private final MemorySegment scratch =
            Arena.ofAuto().allocateFrom(JAVA_INT, Netlink.AF_NETLINK, 0, RTMGRP_LINK | RTMGRP_TC);

    private final int fd;

    public LinkEvents() throws IOException {
        fd = Netlink.openSocket(Netlink.NETLINK_ROUTE, Libc.O_NONBLOCK);
        long result = Libc.call(Syscall.BIND, fd, scratch.address(), scratch.byteSize());
        if (result < 0) {
            close();
        }
        Errno.check(result, "watch interfaces");
    }

    public int fd() {
        return fd;
    }

    /** Discards the events so far. */
    public void clear() {
        for (int i = 0; i < MAX_DISCARDED; i++) {
            int result = Libc.read(fd, scratch.address(), (int) scratch.byteSize());
            if (result < 0 && result != -Errno.ENOBUFS) {
                return;
            }
        }
    }

    @Override
    public void close() {
        Libc.close(fd);
    }
}
