package shaper.bench.rig;

import java.time.Duration;
import java.util.EnumSet;
import shaper.bench.report.Samples;

/** What can stand between the sender and its link. */
public enum Contender {
    SHAPER(Samples.SHAPER),
    NO_OFFLOAD("shaper --no-offload"),
    BARE("bare link"),
    RELAY("relay"),
    TWO_WAY_RELAY("two-way relay"),
    TBF("tbf"),
    DEFAULT_HTB("default htb"),
    TUNED_HTB("tuned htb");

    private final String label;

    Contender(String label) {
        this.label = label;
    }

    /** How long traffic runs before its steady state is measured. A new JVM is compiling its packet path till then. */
    public Duration warmUp() {
        return Duration.ofMillis(
                EnumSet.of(SHAPER, NO_OFFLOAD, RELAY, TWO_WAY_RELAY).contains(this) ? 2500 : 500);
    }

    public String label() {
        return label;
    }
}
