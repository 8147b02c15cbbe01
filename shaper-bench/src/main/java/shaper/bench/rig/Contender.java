package shaper.bench.rig;

import java.time.Duration;
import shaper.bench.report.Samples;

/** What can stand between the sender and its link. */
public enum Contender {
    SHAPER(Samples.SHAPER),
    NO_OFFLOAD("shaper --no-offload"),
    BARE("bare link"),
    RELAY("relay"),
    TBF("tbf"),
    DEFAULT_HTB("default htb"),
    TUNED_HTB("tuned htb");

    private final String label;

    Contender(String label) {
        this.label = label;
    }

    /** How long traffic runs before its steady state is measured. A new JVM is compiling its packet path till then. */
    public Duration warmUp() {
        return Duration.ofMillis(this == SHAPER || this == NO_OFFLOAD || this == RELAY ? 2500 : 500);
    }

    public String label() {
        return label;
    }
}
