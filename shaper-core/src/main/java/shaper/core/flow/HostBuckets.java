package shaper.core.flow;

import shaper.core.bucket.Meter;
import shaper.core.packet.FlowKey;
import shaper.core.table.Key;
import shaper.core.table.KeyedTable;
import shaper.core.table.Memory;

/**
 * A bucket for each per-host limit and address, shared by all of that address's flows.
 *
 * <pre>
 *  0                                40       48      52                56
 *  | key: address, its family, meter | bucket | users | bytes on lease |
 * </pre>
 */
final class HostBuckets extends KeyedTable {
    private static final int WORD = 40;
    private static final int USERS = 48;
    private static final int RESERVED_BYTES = 52;
    private static final int RECORD_BYTES = 56;

    private final Key key = new Key();

    HostBuckets(Memory memory, int capacity, long seed) {
        super(memory, RECORD_BYTES, capacity, seed);
    }

    int acquire(Meter meter, FlowKey flow, boolean source) {
        key.set(flow.addressHigh(source), flow.addressLow(source), flow.isIpv6() ? 1 : 0, meter.id(), 0);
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
