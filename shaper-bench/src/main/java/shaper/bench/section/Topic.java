package shaper.bench.section;

import java.util.Locale;

/** The sections, by the names that the command line and the page use. */
public enum Topic {
    ACCURACY,
    DELAY,
    THROUGHPUT,
    PACKETS,
    CPU,
    ENGINE,
    MEMORY,
    APPLY,
    VERBS,
    LIMITER;

    public Section section() {
        return switch (this) {
            case ACCURACY -> new AccuracySection();
            case DELAY -> new DelaySection();
            case THROUGHPUT -> new ThroughputSection();
            case PACKETS -> new PacketsSection();
            case CPU -> new CpuSection();
            case ENGINE -> new EngineSection();
            case MEMORY -> new MemorySection();
            case APPLY -> new ApplySection();
            case VERBS -> new VerbsSection();
            case LIMITER -> new LimiterSection();
        };
    }

    public boolean needsRoot() {
        return this != ENGINE && this != LIMITER;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
