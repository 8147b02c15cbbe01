package shaper.core.limiter;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyedLimiterTest {
    private static final int MAX_KEYS = 100;

    private final VirtualTicker time = new VirtualTicker();
    private final KeyedLimiter<String> limiter = new KeyedLimiter<>(Limit.perMinute(10), MAX_KEYS, time);

    @Test
    void eachKeyHasItsOwnBucket() throws InterruptedException {
        assertThat(limiter.tryAcquire("ada", 10)).isTrue();
        assertThat(limiter.tryAcquire("ada")).isFalse();
        assertThat(limiter.timeUntilAvailable("ada", 2).toSeconds()).isEqualTo(12);
        assertThat(limiter.timeUntilAvailable("bob", 10)).isZero();
        assertThat(limiter.size()).isEqualTo(1);
        assertThat(limiter.tryAcquire("bob", 10)).isTrue();
        assertThat(limiter.tryAcquire("ada", 1, ofSeconds(7))).isTrue();
        assertThat(time.elapsed().toSeconds()).isEqualTo(6);
    }

    @Test
    void keysWithNoRoomShareOneBucket() {
        assertThat(flood("key", 10_000)).isEqualTo(MAX_KEYS + 10);
        assertThat(limiter.size()).isEqualTo(MAX_KEYS);
        assertThat(limiter.overflowCalls()).isEqualTo(10_000 - MAX_KEYS);
        assertThat(limiter.timeUntilAvailable("another", 1).toSeconds()).isEqualTo(6);
    }

    @Test
    void aFloodNeitherResetsNorRobsAKeyThatIsHeld() {
        assertThat(limiter.tryAcquire("ada", 10)).isTrue();
        for (int wave = 0; wave < 5; wave++) {
            flood("wave" + wave, 10_000);
            time.advance(ofSeconds(6));
        }
        assertThat(limiter.tryAcquire("ada", 6)).isFalse();
        assertThat(limiter.tryAcquire("ada", 5)).isTrue();
    }

    @Test
    void idleKeysMakeRoom() {
        for (int wave = 0; wave < 20; wave++) {
            assertThat(flood("wave" + wave, MAX_KEYS / 2)).isEqualTo(MAX_KEYS / 2);
            time.advance(ofMinutes(1));
        }
        assertThat(limiter.overflowCalls()).isZero();
        assertThat(limiter.size()).isEqualTo(MAX_KEYS);
    }

    @Test
    void leavingTheOverflowBucketGrantsNoSecondBurst() {
        flood("key", MAX_KEYS);
        assertThat(limiter.tryAcquire("ada", 10)).isTrue();
        time.advance(ofSeconds(6));
        assertThat(limiter.tryAcquire("ada", 2)).isFalse();
        assertThat(limiter.tryAcquire("ada", 1)).isTrue();
        assertThat(limiter.overflowCalls()).isEqualTo(1);
    }

    private long flood(String prefix, int keys) {
        return IntStream.range(0, keys)
                .filter(key -> limiter.tryAcquire(prefix + "-" + key))
                .count();
    }
}
