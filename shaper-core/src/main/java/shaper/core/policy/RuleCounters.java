package shaper.core.policy;

/**
 * What a rule has seen in one direction. Packets are counted by segment, and bytes as the rule charges them.
 *
 * @param flows those that the engine tracks now; one is forgotten some seconds after its last packet
 * @param queueDelayNs an average over the last few dozen packets
 */
public record RuleCounters(long bytes, long packets, long dropped, long ecnMarked, int flows, long queueDelayNs) {
    static final RuleCounters NONE = new RuleCounters(0, 0, 0, 0, 0, 0);
}
