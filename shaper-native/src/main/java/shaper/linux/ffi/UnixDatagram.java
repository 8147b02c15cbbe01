package shaper.linux.ffi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Datagrams to a Unix socket, which the JDK can't send and a service manager expects. */
public final class UnixDatagram {
    private static final short AF_UNIX = 1;
    private static final int SOCK_DGRAM = 2;
    private static final int TYPE = SOCK_DGRAM | Libc.O_CLOEXEC | Libc.O_NONBLOCK;

    private UnixDatagram() {}

    /** Two sockets that are connected to each other, and never wait. */
    public static int[] pair() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment fds = arena.allocate(JAVA_INT, 2);
            Errno.check(Libc.call(Syscall.SOCKETPAIR, AF_UNIX, TYPE, 0, fds.address(), 0, 0), "make a pair of sockets");
            return fds.toArray(JAVA_INT);
        }
    }

    /** Sends without waiting. An address that starts with {@code @} is abstract, as in NOTIFY_SOCKET. */
    public static void send(String address, String message) throws IOException {
        String action = "send to " + address;
        int fd = Errno.check(Libc.call(Syscall.SOCKET, AF_UNIX, TYPE, 0), action);
        try (Arena arena = Arena.ofConfined()) {
            byte[] path = address.replaceFirst("^@", "\0").getBytes(UTF_8);
            MemorySegment to = arena.allocate(Short.BYTES + path.length, Short.BYTES);
            to.set(JAVA_SHORT, 0, AF_UNIX);
            MemorySegment.copy(path, 0, to, JAVA_BYTE, Short.BYTES, path.length);
            MemorySegment body = arena.allocateFrom(JAVA_BYTE, message.getBytes(UTF_8));
            Errno.check(
                    Libc.call(Syscall.SENDTO, fd, body.address(), body.byteSize(), 0, to.address(), to.byteSize()),
                    action);
        } finally {
            Libc.close(fd);
        }
    }
}
