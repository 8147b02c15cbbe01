package shaper.core.rule;

/** The four rates that a rule can set, by what shares one bucket. */
public enum Scope {
    PER_FLOW,
    PER_HOST,
    TOTAL,
    /** A guarantee, where the others are limits. */
    MIN
}
