package shaper.cli.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A typed number and the unit after it, which rates, sizes and times all are. */
record Quantity(String typed, String digits, BigDecimal number, String unit) {
    /** An optional k, M, G or T, decimal or binary, as a group of a unit's pattern. */
    static final String MULTIPLE = "((?:[kmgt]i?)?)";

    private static final List<String> SYMBOLS = List.of("", "k", "M", "G", "T", "P", "E");
    private static final int MAX_LENGTH = 64;
    private static final Pattern FORM = Pattern.compile("([-+]?[\\d.][\\d._,]*(?:[eE][-+]?\\d{1,2})?) *([a-zA-Z/ ]*)");
    private static final Pattern THOUSANDS = Pattern.compile("[1-9]\\d{0,2}(,\\d{3})+");

    /** Reads one, or refuses it with {@code expected}: what it should have been, with an example. */
    static Quantity read(String typed, String expected) {
        Matcher form = FORM.matcher(typed);
        if (typed.length() > MAX_LENGTH || !form.matches()) {
            throw Text.refuse(typed, "is not " + expected);
        }
        String digits = form.group(1).replace("_", "");
        String unit = form.group(2).replace(" ", "");
        if (digits.contains(",")) {
            String decimal = digits.replace(".", "").replace(',', '.') + unit;
            String whole = digits.replace(",", "") + unit;
            if (digits.indexOf(',') != digits.lastIndexOf(',') || digits.indexOf('.') > digits.indexOf(',')) {
                throw Text.refuse(typed, "has thousands commas; write " + whole);
            }
            throw THOUSANDS.matcher(digits).matches()
                    ? Text.refuse(typed, "may have a decimal or a thousands comma; write " + decimal + " or " + whole)
                    : Text.refuse(typed, "has a decimal comma; write " + decimal);
        }
        try {
            return new Quantity(typed, digits, new BigDecimal(digits), unit);
        } catch (NumberFormatException _) {
            throw Text.refuse(typed, "is not " + expected);
        }
    }

    /** The number times what {@link #MULTIPLE} matched. */
    BigDecimal times(String multiple) {
        if (multiple.isEmpty()) {
            return number;
        }
        int power = "kmgt".indexOf(multiple.toLowerCase(Locale.ROOT).charAt(0)) + 1;
        return number.multiply(
                BigDecimal.valueOf(multiple.length() == 2 ? 1024 : 1000).pow(power));
    }

    /** The whole number nearest to a value, which must be within {@code range}. */
    long within(BigDecimal value, long least, long most, String range) {
        if (value.compareTo(BigDecimal.valueOf(least)) < 0 || value.compareTo(BigDecimal.valueOf(most)) > 0) {
            throw Text.refuse(typed, "is outside the range, " + range);
        }
        return value.setScale(0, RoundingMode.HALF_UP).longValueExact();
    }

    /** A value under its largest multiple, with nothing lost: 1250000 is "1.25", the gap and "M". */
    static String exact(long value, String gap) {
        int power = 0;
        long whole = value;
        for (; whole >= 1000; whole /= 1000) {
            power++;
        }
        boolean isWhole = whole * Math.powExact(1000L, power) == value;
        String number = isWhole
                ? Long.toString(whole)
                : BigDecimal.valueOf(value, 3 * power).stripTrailingZeros().toPlainString();
        return number + gap + SYMBOLS.get(power);
    }

    /** The same, to three digits. */
    static String rounded(double value, String gap) {
        return exact(
                BigDecimal.valueOf(Math.round(value)).round(new MathContext(3)).longValue(), gap);
    }
}
