package shaper.core.engine;

import shaper.core.rule.Direction;

/**
 * What an engine is made with.
 *
 * @param addedBytes bytes in every frame that the link doesn't carry, such as a tag that the packet path adds or the
 *     made-up Ethernet header of a TUN device. They aren't charged
 * @param maxFlows how many flows get buckets of their own. The room for waiting packets grows with it
 * @param seed for the tables' hashes. It should be secret, so that senders can't make flows collide
 */
public record EngineConfig(Direction direction, int addedBytes, int maxFlows, long seed) {
    public static final int DEFAULT_MAX_FLOWS = 1 << 20;

    /** The most whose tables each fit one buffer. */
    public static final int HIGHEST_MAX_FLOWS = 8_000_000;

    public EngineConfig {
        if (maxFlows < 1 || maxFlows > HIGHEST_MAX_FLOWS) {
            throw new IllegalArgumentException(
                    "the most flows must be from 1 to " + HIGHEST_MAX_FLOWS + ", not " + maxFlows);
        }
    }

    /** The size of the packet pool: from 64 MB to 510 MB, of which only what is used is touched. */
    int largePacketSlots() {
        return Math.clamp(maxFlows / 512, 256, 2048);
    }
}
