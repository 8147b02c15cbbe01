package shaper.core.queue;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MinHeapTest {
    @Property(tries = 100, seed = "1")
    void theFirstItemAlwaysHasTheLowestKey(@ForAll long seed) {
        Random random = new Random(seed);
        List<MinHeap.Item> items =
                Stream.generate(MinHeap.Item::new).limit(random.nextInt(1, 60)).toList();
        MinHeap<MinHeap.Item> heap = new MinHeap<>();
        Map<MinHeap.Item, Long> keys = new HashMap<>();
        for (int step = 0; step < 500; step++) {
            MinHeap.Item item =
                    heap.size() > 0 && random.nextInt(3) == 0 ? heap.first() : items.get(random.nextInt(items.size()));
            if (random.nextInt(3) == 0) {
                heap.remove(item);
                keys.remove(item);
            } else {
                keys.put(item, random.nextLong(-50, 50));
                heap.put(item, keys.get(item));
            }
            long lowest = keys.values().stream().reduce(Long.MAX_VALUE, Math::min);
            assertEquals(keys.size(), heap.size());
            assertEquals(lowest, heap.firstKey());
            assertEquals(lowest, keys.getOrDefault(heap.first(), Long.MAX_VALUE));
        }
    }
}
