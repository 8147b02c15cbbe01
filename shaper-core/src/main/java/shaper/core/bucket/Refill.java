package shaper.core.bucket;

/**
 * A rate of so many units in a period, as a 64.64 fixed-point number of units a nanosecond.
 *
 * <p>Units times nanoseconds would overflow a long within seconds, so the product is taken at 128 bits. Callers always
 * convert the whole time since a fixed start and never add up slices, so no remainder is lost. The fraction is rounded
 * up, which makes whole periods come out whole and gains less than one unit in 500 years.
 */
public final class Refill {
    public static final long SECOND_NS = 1_000_000_000L;

    /** The longest wait that {@link #nsFor} reports, about 73 years. It leaves room to add a clock reading. */
    private static final long MAX_WAIT_NS = Long.MAX_VALUE / 4;

    private final long wholePerNs;
    private final long fractionPerNs;
    private final double nsPerUnit;

    public Refill(long units, long periodNs) {
        if (units < 1 || periodNs < 1) {
            throw new IllegalArgumentException("a rate must be positive, not " + units + " in " + periodNs + " ns");
        }
        wholePerNs = units / periodNs;
        fractionPerNs = fraction(units % periodNs, periodNs);
        nsPerUnit = (double) periodNs / units;
    }

    /** The 64 binary places of a proper fraction, rounded up. By long division, since a packet may be waiting for it. */
    private static long fraction(long numerator, long denominator) {
        // As many places at a step as can't overflow the remainder.
        int most = Long.numberOfLeadingZeros(denominator);
        long places = 0;
        long remainder = numerator;
        for (int left = Long.SIZE; left > 0; left -= most) {
            int step = Math.min(left, most);
            places = places << step | Long.divideUnsigned(remainder << step, denominator);
            remainder = Long.remainderUnsigned(remainder << step, denominator);
        }
        return remainder == 0 ? places : places + 1;
    }

    /** What is earned in this time, rounded down. It may wrap, so compare results only by their difference. */
    public long unitsIn(long ns) {
        return ns * wholePerNs + Math.unsignedMultiplyHigh(ns, fractionPerNs);
    }

    /** A time that is enough to earn this much: never too short, and too long by at most 1 ns and a part in 10^15. */
    public long nsFor(long units) {
        return units <= 0 ? 0 : Math.min((long) Math.ceil(units * nsPerUnit * (1 + 0x1p-51)), MAX_WAIT_NS);
    }
}
