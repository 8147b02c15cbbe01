package shaper.bench.section;

import java.time.Duration;

/** How thorough a run is. */
public enum Effort {
    FULL,
    QUICK;

    /** How long traffic is measured in one trial, after its warm-up. */
    Duration trial() {
        return Duration.ofSeconds(pick(2, 1));
    }

    /** The large rule set, where its size is not itself what is measured. */
    int manyRules() {
        return pick(100_000, 10_000);
    }

    <T> T pick(T full, T quick) {
        return this == FULL ? full : quick;
    }
}
