package shaper.cli.report;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import shaper.cli.book.Network;
import shaper.cli.config.RuleOption;
import shaper.cli.store.RuleState;
import shaper.cli.store.Undo;
import shaper.cli.value.AddressText;
import shaper.cli.value.Rate;
import shaper.cli.value.Text;
import shaper.cli.value.TimeText;
import shaper.core.rule.Direction;
import shaper.core.rule.Prefix;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** Rules in words, for one report: {@code iperf on eth0: port 5201, each flow 1.25 MB/s (10 Mbit/s) in and out}. */
public final class RuleText {
    private static final int ENTRIES_SHOWN = 4;

    /** Saying who sends takes a route look-up, so a very long report says it only for its first rules. */
    private static final int MAX_LOOKUPS = 1000;

    private final Network network;
    private final Instant now;
    private final Map<String, Predicate<Prefix>> insides = new HashMap<>();
    private int lookups;

    public RuleText(Network network, Instant now) {
        this.network = network;
        this.now = now;
    }

    /** The name, and the rule if there is one, and when that will be undone. */
    public String describe(RuleState state) {
        Rule rule = state.rule();
        Undo undo = state.undo();
        String text = rule == null ? state.name() : describe(rule);
        if (undo == null) {
            return text;
        }
        String fate = rule == null ? "comes back" : undo.previous() == null ? "is removed" : "changes back";
        long leftSeconds = Math.max(
                1, Duration.between(now, undo.deadline()).plusMillis(500).toSeconds());
        return text + "; " + fate + " in "
                + TimeText.write(Duration.ofSeconds(leftSeconds).toNanos()) + ", at "
                + DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss")
                        .format(undo.deadline().atZone(ZoneId.systemDefault()));
    }

    static String scope(Scope scope) {
        return switch (scope) {
            case PER_FLOW -> "each flow";
            case PER_HOST -> "each host";
            case TOTAL -> "total";
            case MIN -> "min";
        };
    }

    private String describe(Rule rule) {
        List<String> parts = new ArrayList<>();
        if (rule.match().isAll()) {
            parts.add("ALL traffic");
        }
        settings(rule, parts, RuleOption.ADDR, RuleOption.PROTO, RuleOption.PORT);
        int matchParts = parts.size();
        Function<Direction, String> directions = directions(rule);
        for (Scope scope : Scope.values()) {
            for (Unit unit : Unit.values()) {
                Rate in = new Rate(unit, rule.rates(scope).get(Direction.IN, unit));
                Rate out = new Rate(unit, rule.rates(scope).get(Direction.OUT, unit));
                List<String> rates = new ArrayList<>();
                if (in.perSecond() != 0) {
                    rates.add(in.describe() + " " + directions.apply(Direction.IN));
                }
                if (out.perSecond() != 0) {
                    rates.add((in.equals(out) ? "" : out.describe() + " ") + directions.apply(Direction.OUT));
                }
                if (!rates.isEmpty()) {
                    parts.add(scope(scope) + " " + String.join(" and ", rates));
                }
            }
        }
        settings(rule, parts, RuleOption.EXEMPT, RuleOption.PRIORITY);
        if (parts.size() == matchParts) {
            parts.add("no limit");
        }
        settings(rule, parts, RuleOption.BURST, RuleOption.POLICE, RuleOption.CHARGE, RuleOption.OVERHEAD);
        return rule.name() + " on " + rule.dev() + ": " + String.join(", ", parts);
    }

    private static void settings(Rule rule, List<String> parts, RuleOption... options) {
        for (RuleOption option : options) {
            List<String> values = option.write(rule);
            if (!values.isEmpty()) {
                boolean flag = option.kind() == RuleOption.Kind.FLAG;
                parts.add(option.key()
                        + (flag ? "" : " " + Text.some(values, ENTRIES_SHOWN).replace(", ", ",")));
            }
        }
    }

    /** Names a direction, and at its first mention who sends in it: "in (from 10.9.0.0/24)". */
    private Function<Direction, String> directions(Rule rule) {
        List<Prefix> addresses = rule.match().addresses();
        if (addresses.isEmpty() || lookups++ >= MAX_LOOKUPS) {
            return Text::word;
        }
        boolean inside = insides.computeIfAbsent(rule.dev(), network::inside).test(addresses.getFirst());
        String who = AddressText.write(addresses.getFirst()) + (addresses.size() > 1 ? ",..." : "");
        Set<Direction> mentioned = EnumSet.noneOf(Direction.class);
        return direction -> Text.word(direction)
                + (mentioned.add(direction)
                        ? " (" + ((direction == Direction.IN) != inside ? "from " : "to ") + who + ")"
                        : "");
    }
}
