package shaper.linux.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import shaper.linux.ffi.Errno;
import shaper.linux.ffi.Libc;
import shaper.linux.ffi.Syscall;
import shaper.linux.ffi.SystemCallException;

/** A socket for netlink requests, in the network namespace of the thread that opened it. Thread-safe. */
public final class Netlink implements AutoCloseable {
    static final int AF_NETLINK = 16;
    static final int NETLINK_ROUTE = 0;
    static final int SEQUENCE_OFFSET = 8;

    private static final int TYPE_OFFSET = 4;
    private static final int SOCK_RAW = 3;
    private static final int NLMSG_ERROR = 2;
    private static final int NLMSG_DONE = 3;
    private static final int BUFFER_BYTES = 1 << 16;

    private final MemorySegment buffer = Arena.ofAuto().allocate(BUFFER_BYTES);
    private final int fd;
    private int sequence;

    public Netlink() throws IOException {
        this(NETLINK_ROUTE);
    }

    Netlink(int protocol) throws IOException {
        fd = openSocket(protocol, 0);
    }

    static int openSocket(int protocol, int flags) throws IOException {
        return Errno.check(
                Libc.call(Syscall.SOCKET, AF_NETLINK, SOCK_RAW | Libc.O_CLOEXEC | flags, protocol),
                "open a netlink socket");
    }

    /** Returns the replies without their headers. A refusal throws "cannot {@code action}: reason". */
    synchronized List<ByteBuffer> send(Request request, String action) throws IOException {
        byte[] bytes = request.toBytes(++sequence);
        buffer.copyFrom(MemorySegment.ofArray(bytes));
        Errno.check(Libc.write(fd, buffer.address(), bytes.length), action);
        List<ByteBuffer> replies = new ArrayList<>();
        while (true) {
            ByteBuffer received = receive(action);
            for (int at = 0; at < received.limit(); at += Attributes.align(received.getInt(at))) {
                if (received.getInt(at + SEQUENCE_OFFSET) != sequence) {
                    continue;
                }
                ByteBuffer body = Attributes.slice(
                        received, at + Request.HEADER_BYTES, received.getInt(at) - Request.HEADER_BYTES);
                int type = received.getShort(at + TYPE_OFFSET);
                if (type == NLMSG_ERROR || type == NLMSG_DONE) {
                    Errno.check(body.getInt(0), action);
                    return replies;
                }
                replies.add(body);
            }
        }
    }

    /** As {@link #send}, but one error is expected and gives no replies. */
    List<ByteBuffer> sendUnless(int errno, Request request, String action) throws IOException {
        try {
            return send(request, action);
        } catch (SystemCallException e) {
            if (e.errno() != errno) {
                throw e;
            }
            return List.of();
        }
    }

    private ByteBuffer receive(String action) throws IOException {
        int length;
        do {
            length = Libc.read(fd, buffer.address(), BUFFER_BYTES);
        } while (length == -Errno.EINTR);
        return ByteBuffer.wrap(buffer.asSlice(0, Errno.check(length, action)).toArray(JAVA_BYTE))
                .order(ByteOrder.nativeOrder());
    }

    @Override
    public void close() {
        Libc.close(fd);
    }
}
