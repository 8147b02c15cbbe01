package shaper.core.queue;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A binary heap of objects that know their place in it, so that a key can change without a search or garbage. */
public final class MinHeap<T extends MinHeap.Item> {
    /** Something that is in at most one heap. */
    public static class Item {
        private int index = -1;
        private long key;

        /** The key that it last had in a heap. */
        public final long key() {
            return key;
        }
    }

    private static final @Nullable Item[] EMPTY = {};

    private @Nullable Item[] items = EMPTY;
    private int size;

    public int size() {
        return size;
    }

    @SuppressWarnings("unchecked") // Only put adds items, and it takes no other type.
    public @Nullable T first() {
        return size == 0 ? null : (T) items[0];
    }

    /** The lowest key, or the highest long if there is none. */
    public long firstKey() {
        return size == 0 ? Long.MAX_VALUE : at(0).key;
    }

    /** Adds an item, or moves it if it is here. */
    public void put(T item, long key) {
        Item entry = item;
        entry.key = key;
        if (entry.index < 0) {
            if (size == items.length) {
                items = Arrays.copyOf(items, 2 * size + 1);
            }
            place(entry, size++);
        }
        if (size > 1) {
            settle(entry, entry.index);
        }
    }

    /** Takes an item out if it is here. */
    public void remove(T item) {
        Item entry = item;
        if (entry.index < 0) {
            return;
        }
        size--;
        if (entry.index < size) {
            settle(at(size), entry.index);
        }
        items[size] = null;
        entry.index = -1;
    }

    private void settle(Item item, int from) {
        int index = from;
        while (index > 0 && item.key < at((index - 1) / 2).key) {
            place(at((index - 1) / 2), index);
            index = (index - 1) / 2;
        }
        for (int child = 2 * index + 1; child < size; child = 2 * index + 1) {
            if (child + 1 < size && at(child + 1).key < at(child).key) {
                child++;
            }
            if (at(child).key > item.key) {
                break;
            }
            place(at(child), index);
            index = child;
        }
        place(item, index);
    }

    private Item at(int index) {
        return requireNonNull(items[index]);
    }

    private void place(Item item, int index) {
        item.index = index;
        items[index] = item;
    }
}
