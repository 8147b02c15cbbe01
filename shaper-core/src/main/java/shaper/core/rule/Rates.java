package shaper.core.rule;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A rate per second for each direction and unit. Zero stands for none. Immutable. */
public final class Rates {
    private static final int UNITS = Unit.values().length;

    public static final Rates NONE = new Rates(new long[2 * UNITS]);

    private final long[] perSecond;

    private Rates(long[] perSecond) {
        this.perSecond = perSecond;
    }

    /** The same rate in and out. */
    public static Rates both(Unit unit, long perSecond) {
        return NONE.with(Direction.IN, unit, perSecond).with(Direction.OUT, unit, perSecond);
    }

    public long get(Direction direction, Unit unit) {
        return perSecond[index(direction, unit)];
    }

    /** These rates with one replaced, or cleared by zero. */
    public Rates with(Direction direction, Unit unit, long rate) {
        if (rate < 0 || rate > unit.maxPerSecond()) {
            throw new InvalidRuleException("a rate must be from 1 to " + unit.maxPerSecond() + " "
                    + unit.name().toLowerCase(Locale.ROOT) + " a second");
        }
        long[] changed = perSecond.clone();
        changed[index(direction, unit)] = rate;
        return Arrays.equals(changed, NONE.perSecond) ? NONE : new Rates(changed);
    }

    public boolean isEmpty() {
        return equals(NONE);
    }

    /** Whether either direction has a rate in this unit. */
    public boolean has(Unit unit) {
        return get(Direction.IN, unit) != 0 || get(Direction.OUT, unit) != 0;
    }

    private static int index(Direction direction, Unit unit) {
        return direction.ordinal() * UNITS + unit.ordinal();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Rates rates && Arrays.equals(perSecond, rates.perSecond);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(perSecond);
    }

    @Override
    public String toString() {
        return Arrays.toString(perSecond);
    }
}
