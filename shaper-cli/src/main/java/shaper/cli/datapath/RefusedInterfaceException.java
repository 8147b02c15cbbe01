package shaper.cli.datapath;

import java.io.IOException;

/** The interface exists, and is of a kind whose packets can't survive the trip through the daemon. */
public final class RefusedInterfaceException extends IOException {
    private static final long serialVersionUID = 1;

    public RefusedInterfaceException(String message) {
        super(message);
    }
}
