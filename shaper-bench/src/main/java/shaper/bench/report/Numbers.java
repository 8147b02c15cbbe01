package shaper.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** Numbers as the page writes them. */
public final class Numbers {
    private Numbers() {}

    /** Three significant digits, and at most four decimals. */
    public static String format(double value) {
        return new DecimalFormat("#,##0.####", DecimalFormatSymbols.getInstance(Locale.ROOT))
                .format(new BigDecimal(value, new MathContext(3)).setScale(4, RoundingMode.HALF_EVEN));
    }

    /** Such as "1,000 flows" or "1 thread". */
    public static String count(int count, String noun) {
        return format(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String rate(long bitsPerSecond) {
        if (bitsPerSecond >= 1e9) {
            return format(bitsPerSecond / 1e9) + " Gbit/s";
        }
        return bitsPerSecond >= 1e6 ? format(bitsPerSecond / 1e6) + " Mbit/s" : format(bitsPerSecond / 1e3) + " kbit/s";
    }
}
