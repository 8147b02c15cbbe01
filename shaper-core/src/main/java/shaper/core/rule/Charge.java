package shaper.core.rule;

/** Which of a packet's bytes a rule counts. */
public enum Charge {
    /** The packet as the link carries it, each segment with its own headers. */
    FRAME,
    /** From the IP header on. */
    IP,
    /** What follows the TCP or UDP header. */
    PAYLOAD,
    /** The frame with Ethernet's preamble, checksum, gap and padding. */
    WIRE
}
