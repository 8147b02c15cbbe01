package shaper.linux.bpf;

import java.io.Closeable;
import java.io.IOException;

/** A program attached to one side of an interface. Closing takes it off. */
public interface Hook extends Closeable {
    /** False once the interface is gone or someone else has taken the program off. */
    boolean isAttached() throws IOException;
}
