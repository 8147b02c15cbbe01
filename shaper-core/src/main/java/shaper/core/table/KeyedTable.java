package shaper.core.table;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A table whose records start with a {@link Key}, and an index to find them by. The index is probed linearly, and a slot holds
 * the key's hash beside the id, so a probe reads no record but the one that it finds.
 *
 * <p>Hashes scatter, so a few keys would touch the whole of a large index. It starts small, and when half full moves on
 * to a larger part of its memory.
 */
public class KeyedTable extends Table {
    private static final long EMPTY = 0;
    private static final int FIRST_SLOTS = 512;
    private static final int GROWTH = 16;

    private final ByteBuffer slots;
    private final int mostSlots;
    private final KeyHash keyHash;
    private final Key storedKey = new Key();
    private int firstSlot;
    private int slotMask;

    public KeyedTable(Memory memory, int recordBytes, int capacity, long seed) {
        super(memory, recordBytes, capacity);
        mostSlots = Integer.highestOneBit(capacity + capacity / 4) * 2;
        // The smaller indexes add up to less than the largest.
        slots = memory.allocate(2 * mostSlots * Long.BYTES).order(ByteOrder.nativeOrder());
        slotMask = Math.min(FIRST_SLOTS, mostSlots) - 1;
        keyHash = new KeyHash(seed);
    }

    public final int hash(Key key) {
        return (int) keyHash.of(key);
    }

    public final int find(Key key, int hash) {
        for (int index = hash; ; index++) {
            long slot = slot(index);
            if (slot == EMPTY || (hashIn(slot) == hash && hasKey((int) slot, key))) {
                return (int) slot;
            }
        }
    }

    /** The record that {@link #find} would most likely return, without reading it. */
    public final int guess(int hash) {
        for (int index = hash; ; index++) {
            long slot = slot(index);
            if (slot == EMPTY || hashIn(slot) == hash) {
                return (int) slot;
            }
        }
    }

    /** Reads the slot where a search starts, with no branch on it, so that a batch's cache misses overlap. */
    public final long prefetch(int hash) {
        return slot(hash);
    }

    /** Adds a record for a key that isn't here yet. */
    public final int insert(Key key, int hash) {
        int id = insertUnlisted(key);
        if (size() > slotMask / 2 && slotMask + 1 < mostSlots) {
            grow();
        }
        list((long) hash << 32 | id);
        return id;
    }

    private void list(long slot) {
        int index = hashIn(slot);
        while (slot(index) != EMPTY) {
            index++;
        }
        setSlot(index, slot);
    }

    private void grow() {
        int oldFirstSlot = firstSlot;
        firstSlot += slotMask + 1;
        slotMask = Math.min((slotMask + 1) * GROWTH, mostSlots) - 1;
        for (int old = oldFirstSlot; old < firstSlot; old++) {
            long slot = slots.getLong(old * Long.BYTES);
            if (slot != EMPTY) {
                list(slot);
            }
        }
    }

    /** Adds a record that {@link #find} doesn't see. */
    public final int insertUnlisted(Key key) {
        int id = allocate();
        writeKey(id, key);
        return id;
    }

    /** Gives an unlisted record another key. */
    public final void writeKey(int id, Key key) {
        putLong(id, 0, key.first);
        putLong(id, 8, key.second);
        putLong(id, 16, key.third);
        putLong(id, 24, key.fourth);
        putLong(id, 32, key.fifth);
    }

    public final int findOrInsert(Key key) {
        int hash = hash(key);
        int id = find(key, hash);
        return id == NONE ? insert(key, hash) : id;
    }

    public final void remove(int id) {
        readKey(id, storedKey);
        int gap = hash(storedKey);
        while (slot(gap) != EMPTY && (int) slot(gap) != id) {
            gap++;
        }
        if (slot(gap) != EMPTY) {
            // Pull back every later slot whose search would otherwise stop at the gap.
            for (int index = gap + 1; slot(index) != EMPTY; index++) {
                if (((index - hashIn(slot(index))) & slotMask) >= index - gap) {
                    setSlot(gap, slot(index));
                    gap = index;
                }
            }
            setSlot(gap, EMPTY);
        }
        free(id);
    }

    public final void readKey(int id, Key key) {
        key.set(getLong(id, 0), getLong(id, 8), getLong(id, 16), getLong(id, 24), getLong(id, 32));
    }

    private boolean hasKey(int id, Key key) {
        long difference = (getLong(id, 0) ^ key.first)
                | (getLong(id, 8) ^ key.second)
                | (getLong(id, 16) ^ key.third)
                | (getLong(id, 24) ^ key.fourth)
                | (getLong(id, 32) ^ key.fifth);
        return difference == 0;
    }

    private long slot(int index) {
        return slots.getLong((firstSlot + (index & slotMask)) * Long.BYTES);
    }

    private void setSlot(int index, long slot) {
        slots.putLong((firstSlot + (index & slotMask)) * Long.BYTES, slot);
    }

    private static int hashIn(long slot) {
        return (int) (slot >>> 32);
    }
}
