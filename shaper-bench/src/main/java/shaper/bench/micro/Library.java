package shaper.bench.micro;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.BucketListener;
import io.github.bucket4j.MathType;
import io.github.bucket4j.TimeMeter;
import io.github.bucket4j.local.LockFreeBucket;
import io.github.bucket4j.local.SynchronizedBucket;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import shaper.bench.report.Samples;
import shaper.core.limiter.KeyedLimiter;
import shaper.core.limiter.Limit;

/** The keyed limiters that are compared. Bucket4j's buckets share one configuration, and use its default clock. */
public enum Library {
    SHAPER(Samples.SHAPER),
    BUCKET4J_LOCK_FREE("Bucket4j lock-free"),
    BUCKET4J_SYNCHRONIZED("Bucket4j synchronized");

    /** High enough that every call is granted, as most are in a service. */
    private static final int PER_SECOND = 1_000_000;

    private final String label;

    Library(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public static String[] keys(int count) {
        return IntStream.range(0, count).mapToObj(key -> "user-" + key).toArray(String[]::new);
    }

    /** A limiter that has seen each of these keys once. Testing a key takes one permit. */
    public Predicate<String> limiterFor(String[] keys) {
        BucketConfiguration shared = BucketConfiguration.builder()
                .addLimit(limit -> limit.capacity(PER_SECOND).refillGreedy(PER_SECOND, Duration.ofSeconds(1)))
                .build();
        Predicate<String> limiter =
                switch (this) {
                    case SHAPER -> new KeyedLimiter<String>(Limit.perSecond(PER_SECOND), keys.length)::tryAcquire;
                    case BUCKET4J_LOCK_FREE ->
                        inMap(() -> new LockFreeBucket(
                                shared, MathType.INTEGER_64_BITS, TimeMeter.SYSTEM_MILLISECONDS, BucketListener.NOPE));
                    case BUCKET4J_SYNCHRONIZED ->
                        inMap(() -> new SynchronizedBucket(
                                shared, MathType.INTEGER_64_BITS, TimeMeter.SYSTEM_MILLISECONDS, BucketListener.NOPE));
                };
        for (String key : keys) {
            if (!limiter.test(key)) {
                throw new IllegalStateException(label + " refused the first call of " + key);
            }
        }
        return limiter;
    }

    private static Predicate<String> inMap(Supplier<Bucket> newBucket) {
        ConcurrentHashMap<String, Bucket> buckets = new ConcurrentHashMap<>();
        return key -> {
            // Alone, computeIfAbsent would lock for every key that isn't the first of its bin.
            Bucket bucket = buckets.get(key);
            return (bucket != null ? bucket : buckets.computeIfAbsent(key, _ -> newBucket.get())).tryConsume(1);
        };
    }
}
