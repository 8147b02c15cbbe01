package shaper.cli.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import shaper.core.rule.Burst;
import shaper.core.rule.RuleLimits;

/** Numbers of bytes, and a burst, which is one of those or a time. */
public final class SizeText {
    private static final Pattern UNIT = Pattern.compile("(?i)" + Quantity.MULTIPLE + "(b|bytes?|)");
    private static final Pattern MINUTES_OR_MEGA = Pattern.compile("[\\d. ]*[mM]");
    private static final String BURST = "a size or a time; write one like 1MB or 200ms";

    private SizeText() {}

    public static int readOverhead(String typed) {
        String expected = "a number of bytes, such as 18";
        int most = RuleLimits.MAX_OVERHEAD_BYTES;
        return (int) read(Quantity.read(typed, expected), expected, 0, most);
    }

    public static Burst readBurst(String typed) {
        if (TimeText.endsInUnit(typed) && !MINUTES_OR_MEGA.matcher(typed).matches()) {
            return new Burst.Time(TimeText.readNs(typed));
        }
        return new Burst.Size(read(Quantity.read(typed, BURST), BURST, 1, RuleLimits.MAX_BURST_BYTES));
    }

    private static long read(Quantity quantity, String expected, long least, long most) {
        Matcher unit = UNIT.matcher(quantity.unit());
        if (!unit.matches() || (!unit.group(1).isEmpty() && unit.group(2).isEmpty())) {
            throw Text.refuse(quantity.typed(), "is not " + expected);
        }
        if (unit.group(2).equals("b") && unit.group(1).matches("[KMGT]i?")) {
            throw Text.refuse(
                    quantity.typed(), "reads as bits; for bytes write " + quantity.digits() + unit.group(1) + "B");
        }
        return quantity.within(quantity.times(unit.group(1)), least, most, write(least) + " to " + write(most));
    }

    public static String write(Burst burst) {
        return switch (burst) {
            case Burst.Size size -> write(size.bytes());
            case Burst.Time time -> TimeText.write(time.ns());
        };
    }

    private static String write(long bytes) {
        return Quantity.exact(bytes, "") + "B";
    }

    /** A measured size, to three digits. */
    public static String measured(long bytes) {
        return Quantity.rounded((double) bytes, " ") + "B";
    }

    /** A counter in at most five characters. */
    public static String counter(long count) {
        return count < 100_000 ? Long.toString(count) : Quantity.rounded((double) count, "");
    }
}
