package shaper.bench.rig;

import shaper.bench.report.Samples;

/** What can stand between the sender and its link. */
public enum Contender {
    SHAPER(Samples.SHAPER),
    BARE("bare link"),
    RELAY("relay"),
    TBF("tbf"),
    DEFAULT_HTB("default htb"),
    TUNED_HTB("tuned htb");

    private final String label;

    Contender(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
