package shaper.core.match;

import org.jspecify.annotations.Nullable;
import shaper.core.rule.Prefix;

/**
 * An immutable, path-compressed binary trie over left-aligned keys of up to 128 bits; null is the empty one. It holds
 * address blocks and blocks of ports alike. A change copies one path, and a look-up is bounded by the key's length.
 */
final class PrefixTrie<V> {
    private final long high;
    private final long low;
    private final int length;
    private final @Nullable V value;
    private final int weight;
    private final int heaviestPath;
    private final @Nullable PrefixTrie<V> zero;
    private final @Nullable PrefixTrie<V> one;

    private PrefixTrie(
            long high,
            long low,
            int length,
            @Nullable V value,
            int weight,
            @Nullable PrefixTrie<V> zero,
            @Nullable PrefixTrie<V> one) {
        this.high = high & Prefix.mask(length);
        this.low = low & Prefix.mask(length - 64);
        this.length = length;
        this.value = value;
        this.weight = weight;
        this.zero = zero;
        this.one = one;
        this.heaviestPath = weight + Math.max(heaviestPath(zero), heaviestPath(one));
    }

    /** The most weight that the blocks around any one key add up to. */
    static int heaviestPath(@Nullable PrefixTrie<?> trie) {
        return trie == null ? 0 : trie.heaviestPath;
    }

    static <V> @Nullable V get(@Nullable PrefixTrie<V> trie, Prefix block) {
        PrefixTrie<V> node = widest(trie, block.high(), block.low());
        while (node != null && node.length < block.length()) {
            node = node.narrower(block.high(), block.low());
        }
        return node != null && node.length == block.length() ? node.value : null;
    }

    /** The trie with this block's value replaced, or removed by null. */
    static <V> @Nullable PrefixTrie<V> put(@Nullable PrefixTrie<V> node, Prefix block, @Nullable V value, int weight) {
        long high = block.high();
        long low = block.low();
        if (node == null) {
            return of(high, low, block.length(), value, weight, null, null);
        }
        int shared = Math.min(node.sharedBits(high, low), block.length());
        if (shared < node.length) {
            boolean side = bit(node.high, node.low, shared);
            PrefixTrie<V> fork = new PrefixTrie<V>(high, low, shared, null, 0, side ? null : node, side ? node : null);
            return put(fork, block, value, weight);
        }
        if (node.length == block.length()) {
            return of(high, low, node.length, value, weight, node.zero, node.one);
        }
        return bit(high, low, node.length)
                ? of(high, low, node.length, node.value, node.weight, node.zero, put(node.one, block, value, weight))
                : of(high, low, node.length, node.value, node.weight, put(node.zero, block, value, weight), node.one);
    }

    /** The first node on the way down to this key. */
    static <V> @Nullable PrefixTrie<V> widest(@Nullable PrefixTrie<V> trie, long high, long low) {
        return trie != null && trie.sharedBits(high, low) >= trie.length ? trie : null;
    }

    /** The next node on the way down to this key. */
    @Nullable
    PrefixTrie<V> narrower(long keyHigh, long keyLow) {
        return widest(bit(keyHigh, keyLow, length) ? one : zero, keyHigh, keyLow);
    }

    int length() {
        return length;
    }

    /** Null where the node is only a fork. */
    @Nullable
    V value() {
        return value;
    }

    private static <V> @Nullable PrefixTrie<V> of(
            long high,
            long low,
            int length,
            @Nullable V value,
            int weight,
            @Nullable PrefixTrie<V> zero,
            @Nullable PrefixTrie<V> one) {
        if (value == null && (zero == null || one == null)) {
            return zero == null ? one : zero;
        }
        return new PrefixTrie<V>(high, low, length, value, weight, zero, one);
    }

    private int sharedBits(long keyHigh, long keyLow) {
        return keyHigh != high
                ? Long.numberOfLeadingZeros(keyHigh ^ high)
                : 64 + Long.numberOfLeadingZeros(keyLow ^ low);
    }

    private static boolean bit(long high, long low, int index) {
        return (index < 64 ? high : low) << index < 0;
    }
}
