package shaper.core.rule;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects a rule's options. They are checked against each other only in {@link #build}. */
public final class RuleBuilder {
    private final String name;
    private final Rates[] rates = new Rates[Scope.values().length];
    private String dev;
    private Match match = Match.ALL;
    private @Nullable Priority priority;
    private boolean exempt;
    private @Nullable Burst burst;
    private boolean police;
    private Charge charge = Charge.FRAME;
    private int overheadBytes;

    RuleBuilder(String name, String dev) {
        this.name = name;
        this.dev = dev;
        Arrays.fill(rates, Rates.NONE);
    }

    public RuleBuilder dev(String dev) {
        this.dev = dev;
        return this;
    }

    public RuleBuilder match(Match match) {
        this.match = match;
        return this;
    }

    public RuleBuilder priority(@Nullable Priority priority) {
        this.priority = priority;
        return this;
    }

    public RuleBuilder exempt(boolean exempt) {
        this.exempt = exempt;
        return this;
    }

    public RuleBuilder burst(@Nullable Burst burst) {
        this.burst = burst;
        return this;
    }

    public RuleBuilder police(boolean police) {
        this.police = police;
        return this;
    }

    public RuleBuilder charge(Charge charge) {
        this.charge = charge;
        return this;
    }

    public RuleBuilder overheadBytes(int overheadBytes) {
        this.overheadBytes = overheadBytes;
        return this;
    }

    public RuleBuilder rates(Scope scope, Rates value) {
        rates[scope.ordinal()] = value;
        return this;
    }

    public Rates rates(Scope scope) {
        return rates[scope.ordinal()];
    }

    public Rule build() {
        return new Rule(
                name,
                dev,
                match,
                rates(Scope.PER_FLOW),
                rates(Scope.PER_HOST),
                rates(Scope.TOTAL),
                rates(Scope.MIN),
                priority,
                exempt,
                burst,
                police,
                charge,
                overheadBytes);
    }
}
