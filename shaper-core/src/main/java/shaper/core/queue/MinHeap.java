package shaper.core.queue;

import java.util.ArrayList;
import java.util.List;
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

    private final List<T> items = new ArrayList<>(1);

    public int size() {
        return items.size();
    }

    public @Nullable T first() {
        return items.isEmpty() ? null : items.getFirst();
    }

    /** The lowest key, or the highest long if there is none. */
    public long firstKey() {
        return items.isEmpty() ? Long.MAX_VALUE : items.getFirst().key();
    }

    /** Adds an item, or moves it if it is here. */
    public void put(T item, long key) {
        Item entry = item;
        entry.key = key;
        if (entry.index < 0) {
            entry.index = items.size();
            items.add(item);
        }
        settle(item, entry.index);
    }

    /** Takes an item out if it is here. */
    public void remove(T item) {
        Item entry = item;
        if (entry.index < 0) {
            return;
        }
        T last = items.removeLast();
        if (entry.index < items.size()) {
            settle(last, entry.index);
        }
        entry.index = -1;
    }

    private void settle(T item, int from) {
        int index = from;
        while (index > 0 && item.key() < items.get((index - 1) / 2).key()) {
            place(items.get((index - 1) / 2), index);
            index = (index - 1) / 2;
        }
        for (int child = 2 * index + 1; child < items.size(); child = 2 * index + 1) {
            if (child + 1 < items.size()
                    && items.get(child + 1).key() < items.get(child).key()) {
                child++;
            }
            if (items.get(child).key() > item.key()) {
                break;
            }
            place(items.get(child), index);
            index = child;
        }
        place(item, index);
    }

    private void place(T item, int index) {
        Item entry = item;
        entry.index = index;
        items.set(index, item);
    }
}
