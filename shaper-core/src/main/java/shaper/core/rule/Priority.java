package shaper.core.rule;

/** Who is served first within a total, in that order. */
public enum Priority {
    HIGH,
    NORMAL,
    LOW
}
