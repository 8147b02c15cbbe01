package shaper.core.flow;

import shaper.core.bucket.Meter;
import shaper.core.packet.FlowKey;
import shaper.core.table.KeyedTable;
import shaper.core.table.Memory;

/**
 * A bucket for each per-host limit and address, shared by all of that address's flows.
 *
 * <pre>
 *  0         16      24       32      36                40
 *  | address | meter | bucket | users | bytes on lease |
 * </pre>
 */
final class HostBuckets extends KeyedTable {
    private static final int WORD = 24;
    private static final int USERS = 32;
    private static final int RESERVED_BYTES = 36;
    private static final int RECORD_BYTES = 40;

    private final long[] key = new long[3];

    HostBuckets(Memory memory, int capacity, long seed) {
        super(memory, RECORD_BYTES, capacity, 3, seed);
    }

    int acquire(Meter meter, FlowKey flow, boolean source) {
        key[0] = flow.addressHigh(source);
        key[1] = flow.addressLow(source);
        key[2] = (long) meter.id() << 1 | (flow.isIpv6() ? 1 : 0);
        int bucket = findOrInsert(key);
        if (addInt(bucket, USERS, 1) == 1) {
            setWord(bucket, meter.earned());
        }
        return bucket;
    }

    void release(int bucket) {
        if (bucket != NONE && addInt(bucket, USERS, -1) == 0) {
            remove(bucket);
        }
    }

    boolean hasOneUser(int bucket) {
        return getInt(bucket, USERS) == 1;
    }

    int reservedBytes(int bucket) {
        return getInt(bucket, RESERVED_BYTES);
    }

    void setReservedBytes(int bucket, int bytes) {
        putInt(bucket, RESERVED_BYTES, bytes);
    }

    long word(int bucket) {
        return getLong(bucket, WORD);
    }

    void setWord(int bucket, long word) {
        putLong(bucket, WORD, word);
    }
}
