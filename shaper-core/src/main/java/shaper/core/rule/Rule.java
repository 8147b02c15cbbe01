package shaper.core.rule;

import org.jspecify.annotations.Nullable;

/**
 * One named rule of one interface. A null priority leaves the choice to other rules, and a null burst is the default.
 */
public record Rule(
        String name,
        String dev,
        Match match,
        Rates perFlow,
        Rates perHost,
        Rates total,
        Rates min,
        @Nullable Priority priority,
        boolean exempt,
        @Nullable Burst burst,
        boolean police,
        Charge charge,
        int overheadBytes) {

    public Rule {
        checkName(name);
        if (exempt
                && !(perFlow.isEmpty() && perHost.isEmpty() && total.isEmpty() && min.isEmpty() && priority == null)) {
            throw new InvalidRuleException(
                    "an exempt rule can have no limit, min or priority; clear them with none, or drop exempt");
        }
        if (perFlow.has(Unit.CONNECTIONS)) {
            throw new InvalidRuleException("a flow is one connection; give conn/s to per-host or total");
        }
        if (min.has(Unit.PACKETS) || min.has(Unit.CONNECTIONS)) {
            throw new InvalidRuleException("min guarantees bandwidth; give it in bits or bytes, such as 5mbit");
        }
        if (overheadBytes < 0 || overheadBytes > RuleLimits.MAX_OVERHEAD_BYTES) {
            throw new InvalidRuleException("overhead must be from 0 to " + RuleLimits.MAX_OVERHEAD_BYTES + " bytes");
        }
    }

    /** Refuses a name that would need escaping anywhere. The message doesn't repeat it, for the same reason. */
    public static void checkName(String name) {
        boolean isPlain = !name.isEmpty() && name.length() <= RuleLimits.MAX_NAME_LENGTH;
        for (int i = 0; isPlain && i < name.length(); i++) {
            char c = name.charAt(i);
            isPlain = (c < 0x80 && Character.isLetterOrDigit(c)) || c == '_' || c == '-';
        }
        if (!isPlain) {
            throw new InvalidRuleException(
                    "a rule's name is 1 to " + RuleLimits.MAX_NAME_LENGTH + " letters, digits, _ and -");
        }
    }

    public static RuleBuilder named(String name, String dev) {
        return new RuleBuilder(name, dev);
    }

    public RuleBuilder toBuilder() {
        RuleBuilder builder = named(name, dev)
                .match(match)
                .priority(priority)
                .exempt(exempt)
                .burst(burst)
                .police(police)
                .charge(charge)
                .overheadBytes(overheadBytes);
        for (Scope scope : Scope.values()) {
            builder.rates(scope, rates(scope));
        }
        return builder;
    }

    public Rates rates(Scope scope) {
        return switch (scope) {
            case PER_FLOW -> perFlow;
            case PER_HOST -> perHost;
            case TOTAL -> total;
            case MIN -> min;
        };
    }
}
