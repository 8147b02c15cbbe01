package shaper.core.bucket;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class BucketTest {
    @Property(tries = 200, seed = "1")
    void behavesLikeACountOfTokensWhileTheClockWraps(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 5000) int depth) {
        Random random = new Random(seed);
        long earned = (random.nextBoolean() ? Long.MAX_VALUE : 0) - 20L * depth;
        long word = earned;
        long tokens = depth;
        for (int step = 0; step < 200; step++) {
            long refill = random.nextLong(depth + 1);
            earned += refill;
            tokens = Math.min(tokens + refill, depth);
            long cost = random.nextLong(depth + depth / 4 + 1);

            boolean passes = tokens >= cost || tokens == depth;
            assertEquals(passes, Bucket.shortfall(word, earned, cost, depth) <= 0);
            if (passes) {
                word = Bucket.charged(word, earned, cost);
                tokens -= cost;
            }
            assertEquals(depth - tokens, Bucket.debt(word, earned));
        }
    }
}
