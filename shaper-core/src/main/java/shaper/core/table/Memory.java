package shaper.core.table;

import java.nio.ByteBuffer;

/** Where tables get their storage. The daemon maps pages that cost nothing until they are touched. */
@FunctionalInterface
public interface Memory {
    /** A zeroed, direct buffer of this size. */
    ByteBuffer allocate(int bytes);
}
