package shaper.core.limiter;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.time.Duration;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class LimiterPropertiesTest {
    private static final int CALLS = 300;

    @Provide
    Arbitrary<Limit> limits() {
        return Combinators.combine(
                        Arbitraries.longs().between(1, 10_000_000),
                        Arbitraries.longs()
                                .between(1_000_000, Duration.ofHours(1).toNanos()),
                        Arbitraries.longs().between(1, 100))
                .as((permits, periodNs, burst) -> new Limit(permits, Duration.ofNanos(periodNs), burst));
    }

    @Property(tries = 300)
    void agreesWithAnExactBucketToTheNanosecond(@ForAll("limits") Limit limit, @ForAll long seed) {
        Random random = new Random(seed);
        VirtualTicker time = new VirtualTicker();
        Limiter limiter = new Limiter(limit, time);
        ExactBucket exact = new ExactBucket(limit, time);
        for (int call = 0; call < CALLS; call++) {
            pause(time, limit, random);
            long cost = random.nextLong(limit.burst()) + 1;
            long lateNs = exact.nsUntil(cost);
            if (limiter.tryAcquire(cost)) {
                assertThat(lateNs).isLessThanOrEqualTo(1);
                exact.take(cost);
            } else {
                assertThat(lateNs).isGreaterThanOrEqualTo(0);
            }
        }
    }

    @Property(tries = 300)
    void theTimeUntilAvailableIsEnoughAndNoMore(@ForAll("limits") Limit limit, @ForAll long seed) {
        Random random = new Random(seed);
        VirtualTicker time = new VirtualTicker();
        Limiter limiter = new Limiter(limit, time);
        for (int call = 0; call < CALLS; call++) {
            long cost = random.nextLong(limit.burst()) + 1;
            long waitNs = limiter.timeUntilAvailable(cost).toNanos();
            long marginNs = Math.min(waitNs, 3);
            time.sleep(waitNs - marginNs);
            assertThat(waitNs > marginNs && limiter.tryAcquire(cost)).isFalse();
            time.sleep(marginNs);
            assertThat(limiter.tryAcquire(cost)).isTrue();
        }
    }

    @Property(tries = 300)
    void noKeyBeatsItsLimitHoweverSmallTheTable(
            @ForAll("limits") Limit limit, @ForAll @IntRange(min = 1, max = 8) int maxKeys, @ForAll long seed)
            throws InterruptedException {
        Random random = new Random(seed);
        VirtualTicker time = new VirtualTicker();
        KeyedLimiter<Integer> limiter = new KeyedLimiter<>(limit, maxKeys, time);
        ExactBucket[] exact =
                Stream.generate(() -> new ExactBucket(limit, time)).limit(8).toArray(ExactBucket[]::new);
        for (int call = 0; call < CALLS; call++) {
            pause(time, limit, random);
            int key = random.nextInt(exact.length);
            long cost = random.nextLong(limit.burst()) + 1;
            Duration timeout = random.nextInt(10) == 0 ? limit.period() : Duration.ZERO;
            if (limiter.tryAcquire(key, cost, timeout)) {
                assertThat(exact[key].nsUntil(cost)).isLessThanOrEqualTo(1);
                exact[key].take(cost);
            }
            assertThat(limiter.size()).isLessThanOrEqualTo(maxKeys);
        }
    }

    /** Often none, and otherwise up to the time that fills the bucket. */
    private static void pause(VirtualTicker time, Limit limit, Random random) {
        double fillNs = (double) limit.period().toNanos() * limit.burst() / limit.permits();
        time.sleep(random.nextBoolean() ? 0 : Math.round(fillNs * Math.pow(random.nextDouble(), 3)));
    }

    /** The textbook bucket, with no rounding: its level counts permits times the period's nanoseconds. */
    private static final class ExactBucket {
        private final VirtualTicker time;
        private final BigInteger perNs;
        private final BigInteger perPermit;
        private final BigInteger capacity;
        private BigInteger level;
        private long levelAtNs;

        ExactBucket(Limit limit, VirtualTicker time) {
            this.time = time;
            perNs = BigInteger.valueOf(limit.permits());
            perPermit = BigInteger.valueOf(limit.period().toNanos());
            capacity = scaled(limit.burst());
            level = capacity;
            levelAtNs = time.nowNs();
        }

        /** Rounded towards zero, and negative if the cost has been covered for that long. */
        long nsUntil(long cost) {
            return scaled(cost).subtract(level()).divide(perNs).longValueExact();
        }

        void take(long cost) {
            level = level().subtract(scaled(cost));
            levelAtNs = time.nowNs();
        }

        private BigInteger level() {
            return capacity.min(level.add(perNs.multiply(BigInteger.valueOf(time.nowNs() - levelAtNs))));
        }

        private BigInteger scaled(long permits) {
            return perPermit.multiply(BigInteger.valueOf(permits));
        }
    }
}
