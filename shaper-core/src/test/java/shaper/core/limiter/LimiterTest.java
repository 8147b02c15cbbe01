package shaper.core.limiter;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class LimiterTest {
    private final VirtualTicker time = new VirtualTicker();

    @Test
    void doesNotPassTwiceTheLimitAtAMinutesEdge() {
        Limiter limiter = new Limiter(Limit.perMinute(100), time);
        Map<Long, Integer> callsByMinute = new HashMap<>();
        BooleanSupplier fixedWindow = () -> callsByMinute.merge(time.elapsed().toMinutes(), 1, Integer::sum) <= 100;

        time.advance(ofSeconds(59));
        int byBucket = drain(limiter::tryAcquire);
        int byWindow = drain(fixedWindow);
        time.advance(ofSeconds(2));
        byBucket += drain(limiter::tryAcquire);
        byWindow += drain(fixedWindow);

        assertThat(byWindow).isEqualTo(200);
        assertThat(byBucket).as("the burst, and two seconds' earnings").isEqualTo(103);
    }

    @Test
    void oneAMinuteKeepsCallsAWholeMinuteApart() {
        Limiter limiter = new Limiter(Limit.perMinute(1), time);
        time.advance(ofMinutes(1).minusNanos(1));
        assertThat(limiter.tryAcquire()).isTrue();
        time.advance(ofMinutes(1).minusNanos(1));
        assertThat(limiter.tryAcquire()).isFalse();
        time.advance(ofNanos(1));
        assertThat(limiter.tryAcquire()).isTrue();
    }

    @Test
    void aRefusedCallTakesNothing() {
        Limiter limiter = new Limiter(Limit.perMinute(10), time);
        assertThat(limiter.tryAcquire(7)).isTrue();
        assertThat(limiter.tryAcquire(4)).isFalse();
        assertThat(limiter.tryAcquire(3)).isTrue();
    }

    @Test
    void theFastestLimitSavesOnlyItsBurstOverTwentyYears() {
        Limiter limiter = new Limiter(Limit.perSecond(10_000_000_000L), time);
        time.advance(ofDays(20 * 365));
        assertThat(limiter.tryAcquire(10_000_000_000L)).isTrue();
        assertThat(limiter.tryAcquire()).isFalse();
    }

    @Test
    void waitsJustLongEnoughOrNotAtAll() throws InterruptedException {
        Limiter limiter = new Limiter(Limit.perSecond(10), time);
        assertThat(limiter.tryAcquire(10, Duration.ZERO)).isTrue();
        assertThat(limiter.tryAcquire(5, ofMillis(499))).isFalse();
        assertThat(time.elapsed()).isZero();
        assertThat(limiter.tryAcquire(5, ofMillis(501))).isTrue();
        assertThat(time.elapsed()).isBetween(ofMillis(500), ofMillis(500).plusNanos(1));
    }

    @Test
    void takesNegativeAndEndlessTimeouts() throws InterruptedException {
        Limiter limiter = new Limiter(Limit.perHour(1), time);
        assertThat(limiter.tryAcquire(1, ofSeconds(-1))).isTrue();
        assertThat(limiter.tryAcquire(1, ofSeconds(-1))).isFalse();
        assertThat(limiter.tryAcquire(1, ChronoUnit.FOREVER.getDuration())).isTrue();
        assertThat(time.elapsed().toMinutes()).isEqualTo(60);
    }

    @Test
    void laterCallsWaitBehindALargeOne() throws InterruptedException {
        List<Long> waitsMs = new ArrayList<>();
        Ticker stopped = new Ticker() {
            @Override
            public long nowNs() {
                return 0;
            }

            @Override
            public void sleep(long ns) {
                waitsMs.add(ofNanos(ns).toMillis());
            }
        };
        Limiter limiter = new Limiter(Limit.perSecond(10), stopped);
        for (long cost : new long[] {10, 10, 1, 1}) {
            assertThat(limiter.tryAcquire(cost, ofMinutes(1))).isTrue();
        }
        assertThat(waitsMs).containsExactly(1000L, 1100L, 1200L);
    }

    @Test
    void anInterruptedThreadTakesNothing() {
        Limiter limiter = new Limiter(Limit.perHour(1), time);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> limiter.tryAcquire(1, ofSeconds(1))).isInstanceOf(InterruptedException.class);
        assertThat(limiter.tryAcquire()).isTrue();
    }

    @Test
    void refusesACostThatCouldNeverPass() {
        Limiter limiter = new Limiter(Limit.perMinute(100), time);
        for (long cost : new long[] {Long.MIN_VALUE, -1, 0, 101, Long.MAX_VALUE}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> limiter.tryAcquire(cost))
                    .withMessage("the cost must be from 1 to the burst of 100, not " + cost);
        }
    }

    @Test
    void refusesLimitsOutOfRange() {
        assertRefused(() -> Limit.perSecond(0), "at least 1");
        assertRefused(() -> Limit.perSecond(10_000_000_001L), "larger units");
        assertRefused(() -> Limit.of(1, Duration.ZERO), "period");
        assertRefused(() -> Limit.of(1, ChronoUnit.FOREVER.getDuration()), "period");
        assertRefused(() -> Limit.perHour(1).withBurst(0), "burst");
        assertRefused(() -> Limit.perHour(1).withBurst(366 * 24 + 1), "burst");
        assertRefused(() -> new KeyedLimiter<String>(Limit.perHour(1), 0), "maxKeys");
    }

    private static void assertRefused(Runnable call, String words) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(words);
    }

    private static int drain(BooleanSupplier limiter) {
        int granted = 0;
        while (limiter.getAsBoolean()) {
            granted++;
        }
        return granted;
    }
}
