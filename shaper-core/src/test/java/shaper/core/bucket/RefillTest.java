package shaper.core.bucket;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class RefillTest {
    /** The highest rate of packets, in parts. It is above 1 Tbit/s in bytes. */
    private static final long MAX_RATE = 1_000_000_000L * Allowance.PARTS;

    private static final long CENTURY_S = 100L * 365 * 86_400;
    private static final BigInteger SECOND = BigInteger.valueOf(Refill.SECOND_NS);

    @Property(seed = "1")
    void earnsTheExactAmountAndAtMostOneMoreEvenWhenItWraps(
            @ForAll @LongRange(min = 1, max = MAX_RATE) long rate,
            @ForAll @LongRange(max = CENTURY_S * Refill.SECOND_NS) long ns) {
        long exact = BigInteger.valueOf(rate)
                .multiply(BigInteger.valueOf(ns))
                .divide(SECOND)
                .longValue();
        assertThat(new Refill(rate, Refill.SECOND_NS).unitsIn(ns) - exact).isBetween(0L, 1L);
    }

    @Property(seed = "2")
    void wholeSecondsComeOutWhole(
            @ForAll @LongRange(min = 1, max = MAX_RATE) long rate, @ForAll @LongRange(max = CENTURY_S) long seconds) {
        assertThat(new Refill(rate, Refill.SECOND_NS).unitsIn(seconds * Refill.SECOND_NS))
                .isEqualTo(rate * seconds);
    }

    @Property(seed = "4")
    void wholePeriodsOfAnyLengthComeOutWhole(
            @ForAll @LongRange(min = 1) long units, @ForAll @LongRange(min = 1) long periodNs) {
        assertThat(new Refill(units, periodNs).unitsIn(periodNs)).isEqualTo(units);
    }

    @Property(seed = "3")
    void aWaitIsNeverTooShortAndHardlyTooLong(
            @ForAll @LongRange(min = 1, max = MAX_RATE) long rate,
            @ForAll @LongRange(min = 1, max = 1L << 52) long units) {
        long exactNs = BigInteger.valueOf(units)
                .multiply(SECOND)
                .add(BigInteger.valueOf(rate - 1))
                .divide(BigInteger.valueOf(rate))
                .min(BigInteger.valueOf(Long.MAX_VALUE / 4))
                .longValue();
        assertThat(new Refill(rate, Refill.SECOND_NS).nsFor(units))
                .isBetween(exactNs, exactNs + 1 + exactNs / 1_000_000_000_000_000L);
    }
}
