package shaper.core.rule;

/** What a rate counts. */
public enum Unit {
    BYTES(125_000_000_000L),
    PACKETS(1_000_000_000L),
    CONNECTIONS(1_000_000_000L);

    private final long maxPerSecond;

    Unit(long maxPerSecond) {
        this.maxPerSecond = maxPerSecond;
    }

    /** The highest rate that a rule may give. The lowest is 1. */
    public long maxPerSecond() {
        return maxPerSecond;
    }
}
