package shaper.cli.value;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Unit;

/** One rate. A spelling that doesn't say whether it means bits or bytes is refused, never guessed. */
public record Rate(Unit unit, long perSecond) {
    private static final String EXPECTED = "a rate; write one like 10mbit, 1.5MB/s, 100pkt/s or 5conn/s";
    private static final Pattern UNIT = Pattern.compile(
            Quantity.MULTIPLE + "(bits?|bytes?|b|pkts?|packets?|p(?=ps)|conns?|connections?|)(ps|/s|/sec|/second|)",
            Pattern.CASE_INSENSITIVE);

    /** Multiples in their standard case. Whoever writes these also tells b from B. */
    private static final Pattern STANDARD_MULTIPLE = Pattern.compile("|k|[KMGT]i?");

    /** A bare number that is no whole count of bytes, or whose point may part thousands. */
    private static final Pattern DOUBTFUL_POINT = Pattern.compile("\\d*\\.(\\d{3}|\\d*[1-9]\\d*)");

    private static final BigDecimal BITS_PER_BYTE = BigDecimal.valueOf(Byte.SIZE);

    public static Rate read(String typed) {
        Quantity quantity = Quantity.read(Text.trim(typed), EXPECTED);
        Matcher unit = UNIT.matcher(quantity.unit());
        if (!unit.matches()) {
            throw Text.refuse(typed, "is not " + EXPECTED);
        }
        if (quantity.number().signum() == 0) {
            throw Text.refuse(typed, "would pass nothing; use none to clear a limit, or --exempt to escape all limits");
        }
        String multiple = unit.group(1);
        String base = unit.group(2).toLowerCase(Locale.ROOT);
        BigDecimal amount = quantity.times(multiple);
        if (base.startsWith("p") || base.startsWith("c")) {
            return counted(quantity, amount, base.startsWith("p") ? Unit.PACKETS : Unit.CONNECTIONS);
        }
        boolean bits =
                switch (base) {
                    case "bit", "bits" -> true;
                    case "byte", "bytes" -> false;
                    case "b" -> isBitsByCase(quantity, multiple, unit.group(2), unit.group(3));
                    default -> {
                        if (!multiple.isEmpty()
                                || DOUBTFUL_POINT.matcher(quantity.digits()).matches()) {
                            throw ambiguous(quantity, multiple.isEmpty() ? "m" : multiple, "has no clear unit");
                        }
                        yield false;
                    }
                };
        BigDecimal bytes = bits ? amount.divide(BITS_PER_BYTE) : amount;
        return new Rate(Unit.BYTES, quantity.within(bytes, 1, Unit.BYTES.maxPerSecond(), "1 B/s to 1 Tbit/s"));
    }

    private static Rate counted(Quantity quantity, BigDecimal amount, Unit unit) {
        long perSecond = quantity.within(amount, 1, unit.maxPerSecond(), "1 to 1,000,000,000 a second");
        if (amount.compareTo(BigDecimal.valueOf(perSecond)) != 0) {
            throw Text.refuse(quantity.typed(), "is not a whole number; write " + new Rate(unit, perSecond).write());
        }
        return new Rate(unit, perSecond);
    }

    private static boolean isBitsByCase(Quantity quantity, String multiple, String letter, String per) {
        boolean bits = letter.equals("b");
        boolean capitals = !per.equals(per.toLowerCase(Locale.ROOT));
        if (capitals || (bits && !STANDARD_MULTIPLE.matcher(multiple).matches())) {
            throw ambiguous(
                    quantity, multiple, per.equals("ps") ? "is bytes to tc and bits to others" : "has no clear unit");
        }
        return bits;
    }

    private static InvalidRuleException ambiguous(Quantity quantity, String multiple, String why) {
        String lower = multiple.toLowerCase(Locale.ROOT);
        String standard =
                lower.equals("k") ? lower : multiple.toUpperCase(Locale.ROOT).replace('I', 'i');
        return Text.refuse(
                quantity.typed(),
                why + "; write " + quantity.digits() + lower + "bit for bits or " + quantity.digits() + standard
                        + "B/s for bytes");
    }

    /** Exactly, as {@link #read} takes it back. */
    public String write() {
        return unit == Unit.BYTES
                ? Quantity.exact(perSecond * Byte.SIZE, "").toLowerCase(Locale.ROOT) + "bit"
                : perSecond + countedUnit();
    }

    /** Exactly, and a byte rate both ways: "1.25 MB/s (10 Mbit/s)". */
    public String describe() {
        return unit == Unit.BYTES ? Quantity.exact(perSecond, " ") + "B/s (" + brief() + ")" : brief();
    }

    /** Exactly, and a byte rate in bits only. */
    public String brief() {
        return unit == Unit.BYTES
                ? Quantity.exact(perSecond * Byte.SIZE, " ") + "bit/s"
                : perSecond + " " + countedUnit();
    }

    /** A measured rate, to three digits. */
    public static String measured(double bytesPerSecond) {
        return Quantity.rounded(bytesPerSecond * Byte.SIZE, " ") + "bit/s";
    }

    private String countedUnit() {
        return unit == Unit.PACKETS ? "pkt/s" : "conn/s";
    }
}
