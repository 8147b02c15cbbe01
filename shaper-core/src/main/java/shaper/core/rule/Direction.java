package shaper.core.rule;

/** Which way a packet crosses its interface. */
public enum Direction {
    /** Received by the interface. */
    IN,
    /** Sent by the interface. */
    OUT
}
