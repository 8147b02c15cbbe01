package shaper.linux.ffi;

/** The system calls in use, with their numbers on x86-64 and arm64. */
public enum Syscall {
    READ(0, 63),
    WRITE(1, 64),
    CLOSE(3, 57),
    MMAP(9, 222),
    MPROTECT(10, 226),
    MUNMAP(11, 215),
    IOCTL(16, 29),
    MADVISE(28, 233),
    SOCKET(41, 198),
    SENDTO(44, 206),
    BIND(49, 200),
    SOCKETPAIR(53, 199),
    GETEUID(107, 175),
    SETPRIORITY(141, 140),
    PRCTL(157, 167),
    OPENAT(257, 56),
    PPOLL(271, 73),
    EVENTFD2(290, 19),
    MEMFD_CREATE(319, 279),
    IO_URING_SETUP(425, 425),
    IO_URING_ENTER(426, 426);

    private final long number;

    Syscall(int amd64, int arm64) {
        String architecture = System.getProperty("os.arch");
        number = switch (architecture) {
            case "amd64" -> amd64;
            case "aarch64" -> arm64;
            default -> throw new UnsupportedOperationException("shaper runs on x86-64 and arm64, not " + architecture);
        };
    }

    public long number() {
        return number;
    }
}
