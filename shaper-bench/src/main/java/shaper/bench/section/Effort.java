package shaper.bench.section;

import java.time.Duration;

/** How thorough a run is. */
public enum Effort {
    FULL,
    QUICK;

    public int rounds() {
        return pick(3, 1);
    }

    /** How long traffic is measured in one trial, after its warm-up. */
    Duration trial() {
        return Duration.ofSeconds(pick(2, 1));
    }

    <T> T pick(T full, T quick) {
        return this == FULL ? full : quick;
    }
}
