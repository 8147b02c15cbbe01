package shaper.cli.value;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Lengths of time: {@code 200ms}, {@code 10min}, {@code 1h30m}. */
public final class TimeText {
    private static final String EXPECTED = "a time; write one like 200ms, 30s, 10min, 2h or 1d";
    private static final String RANGE = "above zero and up to 365 days";
    private static final long MAX_NS = Duration.ofDays(365).toNanos();
    private static final Pattern BETWEEN_PARTS = Pattern.compile("(?<=[a-zA-Z]) *(?=\\d)");

    /** A unit and its spellings, the first of which is written. */
    private record Step(Duration length, List<String> names) {}

    private static final List<Step> STEPS = List.of(
            new Step(Duration.ofDays(1), List.of("d", "day", "days")),
            new Step(Duration.ofHours(1), List.of("h", "hr", "hour", "hours")),
            new Step(Duration.ofMinutes(1), List.of("min", "m", "mins", "minute", "minutes")),
            new Step(Duration.ofSeconds(1), List.of("s", "sec", "secs", "second", "seconds")),
            new Step(Duration.ofMillis(1), List.of("ms", "msec")),
            new Step(Duration.ofNanos(1000), List.of("us", "usec")),
            new Step(Duration.ofNanos(1), List.of("ns")));

    private TimeText() {}

    public static long readNs(String typed) {
        long totalNs = 0;
        for (String part : BETWEEN_PARTS.split(Text.trim(typed), -1)) {
            Quantity quantity = Quantity.read(part, EXPECTED);
            Step step = step(quantity.unit()).orElseThrow(() -> Text.refuse(typed, "is not " + EXPECTED));
            BigDecimal ns =
                    quantity.number().multiply(BigDecimal.valueOf(step.length().toNanos()));
            totalNs += quantity.within(ns, 0, MAX_NS - totalNs, RANGE);
        }
        if (totalNs == 0) {
            throw Text.refuse(typed, "is outside the range, " + RANGE);
        }
        return totalNs;
    }

    static boolean endsInUnit(String typed) {
        int start = typed.length();
        while (start > 0 && Character.isLetter(typed.charAt(start - 1))) {
            start--;
        }
        return step(typed.substring(start)).isPresent();
    }

    private static Optional<Step> step(String unit) {
        String name = unit.toLowerCase(Locale.ROOT);
        return STEPS.stream().filter(step -> step.names().contains(name)).findFirst();
    }

    /** Exactly, as {@link #readNs} takes it back: "1h30min". */
    public static String write(long ns) {
        StringBuilder text = new StringBuilder();
        for (Step step : STEPS) {
            long stepNs = step.length().toNanos();
            if (ns >= stepNs) {
                text.append(ns / stepNs).append(step.names().getFirst());
                ns %= stepNs;
            }
        }
        return text.toString();
    }

    /** A measured delay. */
    public static String measured(long ns) {
        return ns >= 1e9
                ? String.format(Locale.ROOT, "%.1f s", ns / 1e9)
                : String.format(Locale.ROOT, ns >= 1e8 ? "%.0f ms" : "%.1f ms", ns / 1e6);
    }
}
