package shaper.core.rule;

/** What each of a rule's buckets may send at once after a rest. */
public sealed interface Burst {
    /** A size. It applies to byte rates only. */
    record Size(long bytes) implements Burst {
        public Size {
            if (bytes < 1 || bytes > RuleLimits.MAX_BURST_BYTES) {
                throw new InvalidRuleException("a burst size must be from 1 B to 1 TB");
            }
        }
    }

    /** What the bucket earns in this time. */
    record Time(long ns) implements Burst {
        public Time {
            if (ns < 1 || ns > RuleLimits.MAX_BURST_NS) {
                throw new InvalidRuleException("a burst time must be above zero and at most 1 hour");
            }
        }
    }
}
