package shaper.cli.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import shaper.cli.value.AddressText;
import shaper.cli.value.MatchText;
import shaper.cli.value.RatesText;
import shaper.cli.value.SizeText;
import shaper.cli.value.Text;
import shaper.core.rule.Burst;
import shaper.core.rule.Charge;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.PortRange;
import shaper.core.rule.Prefix;
import shaper.core.rule.Priority;
import shaper.core.rule.Rates;
import shaper.core.rule.Rule;
import shaper.core.rule.RuleLimits;
import shaper.core.rule.Scope;

/**
 * Every option of a rule. The command line, the rules file, export and the store all take their names and values from
 * here, so an option added here is in all of them.
 */
public enum RuleOption {
    DEV(Kind.SINGLE, "DEV", "The interface. Default: the daemon's, else the one with the default route."),
    ADDR(Kind.LIST, "LIST", "Match addresses or CIDR blocks, at either end of the packet."),
    PORT(Kind.LIST, "LIST", "Match TCP or UDP ports or ranges (6881-6889), at either end."),
    PROTO(Kind.LIST, "LIST", "Match tcp, udp, icmp (both families) or protocol numbers."),
    PER_FLOW(Kind.RATES, "RATE", "Limit each flow: protocol, both addresses and both ports."),
    PER_HOST(Kind.RATES, "RATE", "Limit each address, at the end that --addr matched, else beyond the interface."),
    TOTAL(Kind.RATES, "RATE", "Limit all the rule's traffic together."),
    MIN(Kind.RATES, "RATE", "Guarantee this much within each wider total. It is lent out when unused."),
    PRIORITY(Kind.SINGLE, "high|normal|low", "Who is served first within those totals, after the guarantees."),
    EXEMPT(Kind.FLAG, "", "Let this traffic escape every limit."),
    BURST(Kind.SINGLE, "SIZE|TIME", "What each bucket may send at once after a rest (1MB, 200ms)."),
    POLICE(Kind.FLAG, "", "Drop the excess at once. The default is to queue it."),
    CHARGE(
            Kind.SINGLE,
            "frame|ip|payload|wire",
            "Which bytes count. Default: frame. With payload, iperf3 shows the rate set."),
    OVERHEAD(Kind.SINGLE, "BYTES", "Add this to each packet, for DSL, cable and tunnels.");

    /** The form of an option's values. */
    public enum Kind {
        /** True or false. */
        FLAG,
        SINGLE,
        /** Entries, in comma lists or one by one. */
        LIST,
        /** One value for each unit. */
        RATES
    }

    private static final Map<String, RuleOption> BY_KEY =
            Arrays.stream(values()).collect(Collectors.toMap(RuleOption::key, Function.identity()));

    /** What other shapers call a limit. The nearest key by spelling would mislead. */
    private static final List<String> RATE_WORDS = List.of("rate", "ceil", "limit", "bandwidth");

    private final String key = Text.word(this);
    private final Kind kind;
    private final String label;
    private final String help;

    RuleOption(Kind kind, String label, String help) {
        this.kind = kind;
        this.label = label;
        this.help = help;
    }

    /** The option of this name. The refusal of any other names the nearest. */
    public static RuleOption withKey(String key) {
        RuleOption option = BY_KEY.get(key);
        if (option == null) {
            if (RATE_WORDS.contains(key)) {
                throw new InvalidRuleException(
                        "unknown key " + Text.quote(key) + "; give a rate as total, per-host or per-flow");
            }
            throw new InvalidRuleException("unknown key " + Text.quote(key) + "; the nearest known key is "
                    + nearest(key, Arrays.stream(values()).map(RuleOption::key).toList()));
        }
        return option;
    }

    static String nearest(String typed, List<String> known) {
        String lower = typed.substring(0, Math.min(typed.length(), RuleLimits.MAX_NAME_LENGTH))
                .toLowerCase(Locale.ROOT);
        return known.stream()
                .min(Comparator.<String, Boolean>comparing(key -> !lower.startsWith(key))
                        .thenComparing(
                                key -> LevenshteinDistance.getDefaultInstance().apply(lower, key)))
                .orElseThrow();
    }

    public String key() {
        return key;
    }

    public Kind kind() {
        return kind;
    }

    /** What stands for the value in the help. */
    public String label() {
        return label;
    }

    public String help() {
        return help;
    }

    /** Checks trimmed values, and returns the change that they make. */
    Consumer<RuleDraft> read(List<String> values) {
        return switch (this) {
            case DEV -> {
                String dev = MatchText.readDev(only(values));
                yield draft -> draft.rule.dev(dev);
            }
            case ADDR -> {
                List<Prefix> addresses = MatchText.readList(values, AddressText::read);
                yield draft -> draft.addresses = addresses;
            }
            case PORT -> {
                List<PortRange> ports = MatchText.readList(values, MatchText::readPorts);
                yield draft -> draft.ports = ports;
            }
            case PROTO -> {
                List<Integer> protocols = MatchText.readList(values, MatchText::readProtocol).stream()
                        .flatMap(List::stream)
                        .sorted()
                        .toList();
                yield draft -> draft.protocols = protocols;
            }
            case PER_FLOW, PER_HOST, TOTAL, MIN -> {
                UnaryOperator<Rates> change = RatesText.read(values);
                yield draft -> draft.rule.rates(scope(), change.apply(draft.rule.rates(scope())));
            }
            case PRIORITY -> {
                Priority priority = isNone(values) ? null : Text.choice(only(values), List.of(Priority.values()));
                yield draft -> draft.rule.priority(priority);
            }
            case EXEMPT -> {
                boolean exempt = flag(values);
                yield draft -> draft.rule.exempt(exempt);
            }
            case BURST -> {
                Burst burst = isNone(values) ? null : SizeText.readBurst(only(values));
                yield draft -> draft.rule.burst(burst);
            }
            case POLICE -> {
                boolean police = flag(values);
                yield draft -> draft.rule.police(police);
            }
            case CHARGE -> {
                Charge charge = isNone(values) ? Charge.FRAME : Text.choice(only(values), List.of(Charge.values()));
                yield draft -> draft.rule.charge(charge);
            }
            case OVERHEAD -> {
                int overheadBytes = isNone(values) ? 0 : SizeText.readOverhead(only(values));
                yield draft -> draft.rule.overheadBytes(overheadBytes);
            }
        };
    }

    /** The values that give a new rule this one's setting: none for a default. No value has a space in it. */
    public List<String> write(Rule rule) {
        return switch (this) {
            case DEV -> listIf(!rule.dev().isEmpty(), rule.dev());
            case ADDR -> each(rule.match().addresses(), AddressText::write);
            case PORT -> each(rule.match().ports(), MatchText::writePorts);
            case PROTO -> MatchText.writeProtocols(rule.match().protocols());
            case PER_FLOW, PER_HOST, TOTAL, MIN -> RatesText.write(rule.rates(scope()));
            case PRIORITY -> ifSet(rule.priority(), Text::word);
            case EXEMPT -> listIf(rule.exempt(), "true");
            case BURST -> ifSet(rule.burst(), SizeText::write);
            case POLICE -> listIf(rule.police(), "true");
            case CHARGE -> rule.charge() == Charge.FRAME ? List.of() : List.of(Text.word(rule.charge()));
            case OVERHEAD -> listIf(rule.overheadBytes() != 0, Integer.toString(rule.overheadBytes()));
        };
    }

    private Scope scope() {
        return switch (this) {
            case PER_FLOW -> Scope.PER_FLOW;
            case PER_HOST -> Scope.PER_HOST;
            case TOTAL -> Scope.TOTAL;
            default -> Scope.MIN;
        };
    }

    private static String only(List<String> values) {
        if (values.size() != 1) {
            throw new InvalidRuleException("give one value, not " + values.size());
        }
        return values.getFirst();
    }

    private static boolean isNone(List<String> values) {
        return only(values).equalsIgnoreCase(Text.NONE);
    }

    private static boolean flag(List<String> values) {
        return switch (only(values).toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0", Text.NONE -> false;
            default -> throw Text.refuse(values.getFirst(), "is not true or false");
        };
    }

    private static List<String> listIf(boolean set, String value) {
        return set ? List.of(value) : List.of();
    }

    private static <T> List<String> ifSet(@Nullable T value, Function<T, String> writer) {
        return value == null ? List.of() : List.of(writer.apply(value));
    }

    private static <T> List<String> each(List<T> entries, Function<T, String> writer) {
        List<String> values = new ArrayList<>(entries.size());
        entries.forEach(entry -> values.add(writer.apply(entry)));
        return values;
    }
}
