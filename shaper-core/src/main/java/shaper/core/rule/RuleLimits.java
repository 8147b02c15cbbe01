package shaper.core.rule;

/** The bounds on rules. Input past any of them is refused with an {@link InvalidRuleException}. */
public final class RuleLimits {
    public static final int MAX_RULES = 250_000;
    public static final int MAX_NAME_LENGTH = 64;

    /** Entries in one rule's list of addresses, ports or protocols. */
    public static final int MAX_LIST_LENGTH = 4096;

    /** Rules of one interface that may be stacked on one address and port. It bounds the work for a packet. */
    public static final int MAX_OVERLAP = 64;

    public static final int MAX_OVERHEAD_BYTES = 1024;
    public static final long MAX_BURST_BYTES = 1_000_000_000_000L;
    public static final long MAX_BURST_NS = 3_600_000_000_000L;

    private RuleLimits() {}
}
