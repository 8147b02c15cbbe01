package shaper.core.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class KeyedTableTest {
    private static final int VALUE = Key.BYTES;

    @Property(tries = 200, seed = "1")
    void behavesLikeAMap(@ForAll long seed, @ForAll @IntRange(min = 1, max = 110) int capacity) {
        Random random = new Random(seed);
        KeyedTable table = table(capacity, seed);
        Map<Integer, Integer> ids = new HashMap<>();
        int mostInUse = 0;
        for (int step = 0; step < 1000; step++) {
            int name = random.nextInt(2 * capacity);
            Key key = key(name);
            int id = table.find(key, table.hash(key));
            assertEquals(ids.getOrDefault(name, Table.NONE), id);
            if (id != Table.NONE) {
                assertEquals(name + 1, table.getLong(table.findOrInsert(key), VALUE));
                table.remove(ids.remove(name));
            } else if (ids.size() < capacity) {
                ids.put(name, table.findOrInsert(key));
                // Adding finds out a reused record that wasn't zeroed.
                table.addLong(ids.get(name), VALUE, name + 1);
            }
            mostInUse = Math.max(mostInUse, ids.size());
            assertEquals(ids.size(), table.size());
        }
        assertThat(table.highestId()).isEqualTo(mostInUse);
    }

    @Test
    void keysWithTheSameHashAreToldApart() {
        KeyedTable table = table(4, 1);
        int first = table.insert(key(1), -1);
        int second = table.insert(key(2), -1);
        assertThat(table.find(key(1), -1)).isEqualTo(first);
        assertThat(table.find(key(2), -1)).isEqualTo(second);
        assertThat(table.find(key(3), -1)).isEqualTo(Table.NONE);
    }

    @Test
    void anUnlistedRecordIsNeverFoundAndLeavesItsNamesakeAlone() {
        KeyedTable table = table(2, 1);
        int unlisted = table.insertUnlisted(key(1));
        int listed = table.findOrInsert(key(1));
        assertThat(listed).isNotEqualTo(unlisted);
        assertThatIllegalStateException().isThrownBy(table::allocate);

        table.remove(unlisted);
        assertThat(table.findOrInsert(key(1))).isEqualTo(listed);
    }

    /** Of n keys thrown at random into n slots, 63.2% of the slots get one. */
    @Property(tries = 60, seed = "2")
    void keysThatCountUpInAnyBitsSpreadLikeRandomOnes(
            @ForAll long seed, @ForAll @IntRange(max = 4) int word, @ForAll @IntRange(max = 52) int shift) {
        KeyHash hash = new KeyHash(seed);
        long[] words = new long[5];
        Key key = new Key();
        long slotsHit = IntStream.range(0, 4096)
                .map(count -> {
                    words[word] = (long) count << shift;
                    key.set(words[0], words[1], words[2], words[3], words[4]);
                    return (int) hash.of(key) & 4095;
                })
                .distinct()
                .count();
        assertThat(slotsHit / 4096.0).isBetween(0.59, 0.67);
    }

    private static KeyedTable table(int capacity, long seed) {
        return new KeyedTable(ByteBuffer::allocateDirect, VALUE + Long.BYTES, capacity, seed);
    }

    private static Key key(int name) {
        Key key = new Key();
        key.set(name % 2, name / 2 % 2, name / 4 % 2, name / 8 % 2, name / 16);
        return key;
    }

    @Example
    void findsEveryKeyAfterItsIndexHasGrownToFullSize() {
        int keys = 20_000;
        KeyedTable table = new KeyedTable(ByteBuffer::allocateDirect, Key.BYTES, keys, 1);
        for (int name = 1; name <= keys; name++) {
            table.findOrInsert(key(name));
        }
        for (int id = 1; id <= keys; id += 2) {
            table.remove(id);
        }

        for (int id = 1; id <= keys; id++) {
            Key key = key(id);
            assertThat(table.find(key, table.hash(key))).isEqualTo(id % 2 == 0 ? id : Table.NONE);
        }
    }
}
