package shaper.core.table;

import java.util.SplittableRandom;

/** A seeded hash of a key. Senders choose the keys, and without the seed they can't choose ones that collide. */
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

    public long of(Key key) {
        long hash = fold(key.third ^ first, key.fourth ^ fold(key.first ^ first, key.second ^ second));
        return fold(fold(key.fifth ^ first, hash ^ second), third);
    }

    private static long fold(long a, long b) {
        return Math.unsignedMultiplyHigh(a, b) ^ (a * b);
    }
}
