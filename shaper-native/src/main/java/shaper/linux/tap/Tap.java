package shaper.linux.tap;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import shaper.linux.ffi.Errno;
import shaper.linux.ffi.Libc;
import shaper.linux.ffi.Syscall;
import shaper.linux.ffi.UnixDatagram;
import shaper.linux.link.Link;
import shaper.linux.link.Links;
import shaper.linux.link.Netlink;
import shaper.linux.link.TrafficControl;

/**
 * A TAP device that lasts as long as its descriptor, so it goes when the process does. Each read or write moves one
 * frame behind a virtio header, with segmentation and checksums left undone.
 */
public final class Tap implements AutoCloseable {
    public static final int VIRTIO_HEADER_BYTES = 10;

    private static final String DEVICE = "/dev/net/tun";
    private static final int AT_FDCWD = -100;
    private static final int IFREQ_BYTES = 40;
    private static final long TUNSETIFF = 0x400454caL;
    private static final long TUNSETOFFLOAD = 0x400454d0L;
    private static final int IFF_TAP = 2;
    private static final int IFF_NO_PI = 0x1000;
    private static final int IFF_VNET_HDR = 0x4000;
    private static final int IFF_TUN_EXCL = 0x8000;
    private static final int TCP_OFFLOADS = 0x0f;
    /** From kernel 6.2. Before that the kernel cuts UDP super-packets up on their way to the TAP. */
    private static final int UDP_OFFLOADS = 0x60;

    private final int fd;
    private final int index;

    private Tap(int fd, int index) {
        this.fd = fd;
        this.index = index;
    }

    /** Throws if this process could not make a TAP for want of the device. */
    public static void checkAvailable() throws IOException {
        Libc.close(openDevice());
    }

    /** Makes a TAP and brings it up. Fails with EBUSY if the name is taken. */
    public static Tap create(Netlink netlink, String name, int ringPackets, String description) throws IOException {
        String action = "make the TAP " + name;
        int fd = openDevice();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment request = arena.allocate(IFREQ_BYTES, Long.BYTES);
            request.setString(0, name);
            request.set(JAVA_SHORT, Links.IFNAMSIZ, (short) (IFF_TAP | IFF_NO_PI | IFF_VNET_HDR | IFF_TUN_EXCL));
            Errno.check(Libc.call(Syscall.IOCTL, fd, TUNSETIFF, request.address()), action);
            if (Libc.call(Syscall.IOCTL, fd, TUNSETOFFLOAD, TCP_OFFLOADS | UDP_OFFLOADS) < 0) {
                Errno.check(Libc.call(Syscall.IOCTL, fd, TUNSETOFFLOAD, TCP_OFFLOADS), action);
            }
            Links links = new Links(netlink);
            Link link = links.find(name).orElseThrow(() -> new IOException(name + " was removed as it was made"));
            new TrafficControl(netlink).setNoQueue(link.index());
            links.bringUpSilent(link, ringPackets, description);
            return new Tap(fd, link.index());
        } catch (IOException e) {
            Libc.close(fd);
            throw e;
        }
    }

    /** Two ends that belong to no device, and where each reads the frames that the other writes. */
    public static List<Tap> standIns() throws IOException {
        return Arrays.stream(UnixDatagram.pair()).mapToObj(fd -> new Tap(fd, 0)).toList();
    }

    private static int openDevice() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            long path = arena.allocateFrom(DEVICE).address();
            int flags = Libc.O_RDWR | Libc.O_NONBLOCK | Libc.O_CLOEXEC;
            return Errno.check(Libc.call(Syscall.OPENAT, AT_FDCWD, path, flags), "open " + DEVICE);
        }
    }

    public int fd() {
        return fd;
    }

    public int index() {
        return index;
    }

    /** The frame's length, or a negated error number: EAGAIN when there is none. */
    public int read(long address, int capacity) {
        return Libc.read(fd, address, capacity);
    }

    /** Runs the rest of the frame's way through the kernel. Returns its length, or a negated error number. */
    public int write(long address, int length) {
        return Libc.write(fd, address, length);
    }

    @Override
    public void close() {
        Libc.close(fd);
    }
}
