package shaper.cli.book;

import shaper.core.policy.RuleAccount;
import shaper.core.policy.RuleCounters;
import shaper.core.rule.Direction;

/** A rule's counters, and two earlier samples of them, from which its current rate follows with no waiting. */
public final class RuleMeter {
    /** One direction's counters, and its rates since the older sample. */
    public record Reading(RuleCounters counters, long bytesPerSecond, long packetsPerSecond) {}

    /** Bytes and packets in, then out. Rules that have seen nothing all share this one. */
    private static final long[] NOTHING = new long[4];

    private final RuleAccount account = new RuleAccount();
    private long[] older = NOTHING;
    private long[] newer = NOTHING;
    private long olderNs;
    private long newerNs;

    RuleMeter(long nowNs) {
        olderNs = nowNs;
        newerNs = nowNs;
    }

    RuleAccount account() {
        return account;
    }

    synchronized void sample(long nowNs) {
        RuleCounters in = account.counters(Direction.IN);
        RuleCounters out = account.counters(Direction.OUT);
        older = newer;
        olderNs = newerNs;
        if (in.packets() != older[1] || out.packets() != older[3]) {
            newer = new long[] {in.bytes(), in.packets(), out.bytes(), out.packets()};
        }
        newerNs = nowNs;
    }

    public synchronized Reading read(Direction direction, long nowNs) {
        RuleCounters now = account.counters(direction);
        int at = direction.ordinal() * 2;
        double seconds = Math.max(1, nowNs - olderNs) / 1e9;
        return new Reading(
                now,
                Math.round((double) (now.bytes() - older[at]) / seconds),
                Math.round((double) (now.packets() - older[at + 1]) / seconds));
    }
}
