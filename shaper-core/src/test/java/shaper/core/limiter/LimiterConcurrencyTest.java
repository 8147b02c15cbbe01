package shaper.core.limiter;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class LimiterConcurrencyTest {
    private static final int THREADS = 4;

    private final VirtualTicker time = new VirtualTicker();

    @Test
    void racingThreadsGetExactlyTheBurst() throws Exception {
        Limiter limiter = new Limiter(Limit.perHour(1_000_000), time);
        assertThat(sumOverThreads(() -> IntStream.range(0, 500_000)
                        .filter(_ -> limiter.tryAcquire())
                        .count()))
                .isEqualTo(1_000_000);
    }

    @Test
    void threadsThatRaceToAddAKeyShareItsBucket() throws Exception {
        KeyedLimiter<Integer> limiter = new KeyedLimiter<>(Limit.perHour(2), 100_000, time);
        assertThat(sumOverThreads(() ->
                        IntStream.range(0, 100_000).filter(limiter::tryAcquire).count()))
                .isEqualTo(200_000);
    }

    @Test
    void noKeyBeatsItsLimitWhileKeysAreForgottenAndAdded() throws Exception {
        int keys = 6;
        int rounds = 3000;
        KeyedLimiter<Integer> limiter = new KeyedLimiter<>(Limit.perMinute(1), 3, time);
        AtomicIntegerArray grants = new AtomicIntegerArray(rounds * keys);
        CyclicBarrier nextMinute = new CyclicBarrier(THREADS, () -> time.advance(Duration.ofMinutes(1)));
        long granted = sumOverThreads(() -> {
            long mine = 0;
            for (int round = 0; round < rounds; round++) {
                for (int call = 0; call < 20; call++) {
                    int key = ThreadLocalRandom.current().nextInt(keys);
                    if (limiter.tryAcquire(key)) {
                        grants.incrementAndGet(round * keys + key);
                        mine++;
                    }
                }
                nextMinute.await();
            }
            return mine;
        });
        assertThat(IntStream.range(0, grants.length()).map(grants::get).max()).hasValue(1);
        assertThat(granted).isBetween(3L * rounds, 4L * rounds);
        assertThat(limiter.size()).isEqualTo(3);
    }

    /** The clock is read between a call's reading of the word and its swap, so it can stage the race exactly. */
    @Test
    void aChargeIsNotLostWhenItsKeyIsForgottenMidCall() {
        AtomicReference<Runnable> midCall = new AtomicReference<>(() -> {});
        Ticker staged = new Ticker() {
            @Override
            public long nowNs() {
                midCall.getAndSet(() -> {}).run();
                return time.nowNs();
            }

            @Override
            public void sleep(long ns) {
                time.sleep(ns);
            }
        };
        KeyedLimiter<String> limiter = new KeyedLimiter<>(Limit.perMinute(1), 1, staged);
        assertThat(limiter.tryAcquire("ada")).isTrue();
        time.advance(Duration.ofMinutes(1));

        midCall.set(() -> assertThat(limiter.tryAcquire("bob")).isTrue());
        assertThat(limiter.tryAcquire("ada")).isTrue();
        assertThat(limiter.tryAcquire("ada")).isFalse();
    }

    @Test
    void anInterruptEndsAWait() throws InterruptedException {
        Limiter limiter = new Limiter(Limit.perHour(1));
        assertThat(limiter.tryAcquire()).isTrue();
        AtomicInteger interrupts = new AtomicInteger();
        Thread waiter = Thread.startVirtualThread(() -> {
            try {
                limiter.tryAcquire(1, Duration.ofDays(1));
            } catch (InterruptedException _) {
                interrupts.incrementAndGet();
            }
        });
        while (limiter.timeUntilAvailable(1).toMinutes() <= 60) {
            Thread.onSpinWait();
        }
        waiter.interrupt();
        waiter.join();
        assertThat(interrupts).hasValue(1);
    }

    private static long sumOverThreads(Callable<Long> work) throws Exception {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        Callable<Long> together = () -> {
            start.await();
            return work.call();
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            long sum = 0;
            for (Future<Long> result : threads.invokeAll(Collections.nCopies(THREADS, together))) {
                sum += result.get();
            }
            return sum;
        }
    }
}
