package shaper.core.table;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Fixed-size off-heap records, named by ids from 1. Freed records are reused first, so no more memory is touched than
 * the most that were ever in use. A free record is zero but for its first four bytes, which link the free list.
 */
public class Table {
    /** The id of no record. */
    public static final int NONE = 0;

    private final ByteBuffer records;
    private final int recordBytes;
    private final int capacity;
    private int highestId;
    private int firstFree = NONE;
    private int size;

    public Table(Memory memory, int recordBytes, int capacity) {
        this.records =
                memory.allocate(Math.multiplyExact(capacity + 1, recordBytes)).order(ByteOrder.nativeOrder());
        this.recordBytes = recordBytes;
        this.capacity = capacity;
    }

    /** A zeroed record. Owners size their tables so that there always is one. */
    public final int allocate() {
        if (size == capacity) {
            throw new IllegalStateException("all " + capacity + " records are in use");
        }
        size++;
        if (firstFree == NONE) {
            return ++highestId;
        }
        int id = firstFree;
        firstFree = getInt(id, 0);
        putInt(id, 0, 0);
        return id;
    }

    public final void free(int id) {
        for (int field = 0; field < recordBytes; field += Long.BYTES) {
            putLong(id, field, 0);
        }
        putInt(id, 0, firstFree);
        firstFree = id;
        size--;
    }

    public final int size() {
        return size;
    }

    public final int capacity() {
        return capacity;
    }

    /** No record above this one was ever used. */
    public final int highestId() {
        return highestId;
    }

    public final int getInt(int id, int field) {
        return records.getInt(id * recordBytes + field);
    }

    public final void putInt(int id, int field, int value) {
        records.putInt(id * recordBytes + field, value);
    }

    /** Adds to a field and returns the sum. */
    public final int addInt(int id, int field, int amount) {
        int sum = getInt(id, field) + amount;
        putInt(id, field, sum);
        return sum;
    }

    public final long getLong(int id, int field) {
        return records.getLong(id * recordBytes + field);
    }

    public final void putLong(int id, int field, long value) {
        records.putLong(id * recordBytes + field, value);
    }

    public final void addLong(int id, int field, long amount) {
        putLong(id, field, getLong(id, field) + amount);
    }
}
