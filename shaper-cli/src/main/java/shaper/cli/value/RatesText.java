package shaper.cli.value;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import shaper.core.rule.Direction;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rates;
import shaper.core.rule.Unit;

/** The values of a rate option: {@code RATE}, {@code in=RATE,out=RATE} or {@code none}, one for each unit. */
public final class RatesText {
    private static final Pattern BEFORE_DIRECTION = Pattern.compile("(?i)[, ](?=(?:in|out) {0,8}=)");
    private static final Pattern DIRECTED = Pattern.compile("(?i)(in|out) *=(.*)");
    private static final Pattern TWO_RATES = Pattern.compile("[a-zA-Z] {0,8},");

    /** A rate for some directions. No rate clears all their units. */
    private record Part(
            List<Direction> directions, @Nullable Rate rate) {
        Rates applyTo(Rates rates) {
            for (Direction direction : directions) {
                if (rate != null) {
                    rates = rates.with(direction, rate.unit(), rate.perSecond());
                } else {
                    for (Unit unit : Unit.values()) {
                        rates = rates.with(direction, unit, 0);
                    }
                }
            }
            return rates;
        }
    }

    private RatesText() {}

    /** The change that these values make, in their order. It leaves other directions and units alone. */
    public static UnaryOperator<Rates> read(List<String> values) {
        if (values.isEmpty()) {
            throw new InvalidRuleException("the list is empty; give a rate, or none for no limit");
        }
        List<Part> parts = new ArrayList<>();
        Set<List<Object>> given = new HashSet<>();
        for (String value : values) {
            for (String typed : BEFORE_DIRECTION.split(Text.trim(value), -1)) {
                Part part = part(withoutLastComma(typed));
                Rate rate = part.rate();
                if (rate != null && !given.add(List.of(part.directions(), rate.unit()))) {
                    throw Text.refuse(
                            typed, "is a second rate for the same direction and unit; write in=RATE,out=RATE");
                }
                parts.add(part);
            }
        }
        return rates -> {
            for (Part part : parts) {
                rates = part.applyTo(rates);
            }
            return rates;
        };
    }

    private static String withoutLastComma(String typed) {
        String trimmed = typed.strip();
        return trimmed.endsWith(",") ? trimmed.substring(0, trimmed.length() - 1) : trimmed;
    }

    private static Part part(String typed) {
        Matcher directed = DIRECTED.matcher(typed);
        boolean both = !directed.matches();
        String rate = (both ? typed : directed.group(2)).strip();
        if (rate.contains("=") || TWO_RATES.matcher(rate).find()) {
            throw Text.refuse(typed, "is not RATE or in=RATE,out=RATE; to combine units, give each as its own value");
        }
        return new Part(
                both
                        ? List.of(Direction.values())
                        : List.of(Direction.valueOf(directed.group(1).toUpperCase(Locale.ROOT))),
                rate.equalsIgnoreCase(Text.NONE) ? null : Rate.read(rate));
    }

    public static List<String> write(Rates rates) {
        if (rates.isEmpty()) {
            return List.of();
        }
        List<String> values = new ArrayList<>();
        for (Unit unit : Unit.values()) {
            Rate in = new Rate(unit, rates.get(Direction.IN, unit));
            Rate out = new Rate(unit, rates.get(Direction.OUT, unit));
            if (in.perSecond() != 0 && out.perSecond() != 0) {
                values.add(in.equals(out) ? in.write() : "in=" + in.write() + ",out=" + out.write());
            } else if (rates.has(unit)) {
                values.add(in.perSecond() != 0 ? "in=" + in.write() : "out=" + out.write());
            }
        }
        return values;
    }
}
