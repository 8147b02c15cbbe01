package shaper.core.bucket;

import static org.assertj.core.api.Assertions.assertThat;
import static shaper.core.bucket.Refill.SECOND_NS;

import java.math.BigInteger;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.core.rule.Burst;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

class MeterTest {
    private static final long MS = 1_000_000;

    private final EngineClock clock = new EngineClock();

    @ParameterizedTest
    @ValueSource(longs = {1, 3, 7_999, 1_250_000, 999_999_937, 1_250_000_001, 125_000_000_000L})
    void aSenderThatWaitsAsToldGetsTheRateToTheByte(long rate) {
        Random random = new Random(rate);
        Meter meter = meter(1, bytes(rate, null));
        long word = meter.earned();
        long sent = 0;
        for (int packet = 0; packet < 20_000; packet++) {
            long cost = random.nextLong(1, meter.piece());
            pass(meter.waitNs(word, cost));
            assertThat(meter.shortfall(word, cost)).isNotPositive();
            word = meter.charged(word, cost);
            sent += cost;
        }
        long earned = BigInteger.valueOf(rate)
                .multiply(BigInteger.valueOf(clock.nowNs()))
                .divide(BigInteger.valueOf(SECOND_NS))
                .longValueExact();
        assertThat(sent + meter.tokens(word) - meter.depth() - earned).isBetween(0L, 1L);
        assertThat(meter.tokens(word)).as("what it waited too long for").isBetween(0L, 2 + 2 * rate / SECOND_NS);
    }

    @Property(tries = 300, seed = "1")
    void noSeriesOfChangesGrantsABucketInUseAnything(@ForAll long seed) {
        Random random = new Random(seed);
        Meter meter = meter(1, anyAllowance(random));
        long word = meter.earned();
        for (int change = 0; change < 20; change++) {
            pass(random.nextLong(10 * MS));
            word = meter.charged(word, random.nextLong(meter.tokens(word) + 1));
            long held = meter.tokens(word);
            Allowance next = anyAllowance(random);
            Meter other = meter(2, next);
            long carried = other.carriedOver(meter, word);

            meter.retune(next, Tariff.FRAMES);

            assertThat(meter.tokens(word)).isEqualTo(Math.min(held, next.depth()));
            assertThat(other.tokens(carried)).isEqualTo(Math.min(held, next.depth()));
        }
    }

    @Test
    void aBucketAtRestHasOnlyWhatItEarnedThereForALargerBurst() {
        Meter meter = meter(1, bytes(1000, null));
        long word = meter.earned();
        long full = meter.tokens(word);
        pass(2 * SECOND_NS);
        meter.retune(bytes(125_000_000, new Burst.Size(1_000_000)), Tariff.FRAMES);
        assertThat(meter.tokens(word)).isBetween(full, full + 2000);
    }

    @Test
    void aNewRateCountsFromTheChangeAndTheSameRateLosesNoRemainder() {
        Meter meter = meter(1, bytes(1, null));
        long word = meter.charged(meter.earned(), meter.depth());
        for (int i = 0; i < 10; i++) {
            pass(500 * MS);
            meter.retune(bytes(1, null), Tariff.FRAMES);
        }
        meter.retune(bytes(1000, null), Tariff.FRAMES);
        pass(SECOND_NS);
        assertThat(meter.tokens(word)).isEqualTo(1005);
    }

    @Test
    void latenessIsMadeUpForUpTo10MsAndOnlyInABusyBucket() {
        Meter meter = meter(1, bytes(10_000_000, null));
        long depth = meter.depth();
        long idle = meter.earned();
        pass(SECOND_NS);
        long busy = meter.charged(meter.earned(), depth);

        clock.advance(clock.nowNs() + 50 * MS, 50 * MS);

        assertThat(drain(meter, idle)).isEqualTo(depth);
        assertThat(drain(meter, busy)).isEqualTo(depth + 100_000);
        pass(100 * MS);
        assertThat(drain(meter, meter.earned() - 1)).isEqualTo(depth);
    }

    @ParameterizedTest
    @ValueSource(longs = {2, 106, 150, 400})
    void aTotalAtTheHighestRateIsFullAfterAnyRest(long days) {
        Allowance allowance = Allowance.of(Unit.PACKETS, Unit.PACKETS.maxPerSecond(), null, false);
        Meter meter = new Meter(1, Scope.TOTAL, Unit.PACKETS, clock, allowance, Tariff.FRAMES);
        meter.setSharedWord(meter.charged(meter.sharedWord(), meter.depth()));

        pass(days * 86_400 * SECOND_NS);

        assertThat(meter.tokens(meter.sharedWord())).isEqualTo(meter.depth());
    }

    private static long drain(Meter meter, long from) {
        long sent = 0;
        for (long word = from; meter.shortfall(word, 100) <= 0; word = meter.charged(word, 100)) {
            sent += 100;
        }
        return sent;
    }

    private void pass(long ns) {
        clock.advance(clock.nowNs() + ns, 0);
    }

    private Meter meter(int id, Allowance allowance) {
        return new Meter(id, Scope.TOTAL, Unit.BYTES, clock, allowance, Tariff.FRAMES);
    }

    private static Allowance anyAllowance(Random random) {
        Burst burst = random.nextBoolean() ? null : new Burst.Size(1L << random.nextInt(39));
        return bytes(1 + random.nextLong(1L << random.nextInt(37)), burst);
    }

    private static Allowance bytes(long rate, Burst burst) {
        return Allowance.of(Unit.BYTES, rate, burst, false);
    }
}
