package shaper.linux.ffi;

import java.io.IOException;

/** The kernel refused a call. */
public final class SystemCallException extends IOException {
    private static final long serialVersionUID = 1L;

    private final int errno;

    SystemCallException(String action, int errno) {
        super("cannot " + action + ": " + Errno.describe(errno));
        this.errno = errno;
    }

    public int errno() {
        return errno;
    }
}
