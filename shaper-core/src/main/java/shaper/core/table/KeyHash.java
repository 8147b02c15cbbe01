package shaper.core.table;

import java.util.SplittableRandom;

/** A seeded hash of a few words. Senders choose the keys, and without the seed they can't choose ones that collide. */
public final class KeyHash {
    private final long first;
    private final long second;
    private final long third;

    public KeyHash(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        first = random.nextLong();
        second = random.nextLong();
        third = random.nextLong() | 1;
    }

    public long of(long[] words) {
        long hash = second;
        int last = words.length - 1;
        for (int i = 0; i < last; i += 2) {
            hash = fold(words[i] ^ first, words[i + 1] ^ hash);
        }
        return with(hash, words[last]);
    }

    /** A hash with one more word mixed in. */
    public long with(long hash, long word) {
        return fold(fold(word ^ first, hash ^ second), third);
    }

    private static long fold(long a, long b) {
        return Math.unsignedMultiplyHigh(a, b) ^ (a * b);
    }
}
