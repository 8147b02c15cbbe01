package shaper.core.schedule;

import shaper.core.bucket.Allowance;
import shaper.core.bucket.EngineClock;
import shaper.core.bucket.Meter;
import shaper.core.bucket.Tariff;
import shaper.core.packet.LinkControl;
import shaper.core.packet.Packet;
import shaper.core.rule.Burst;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/**
 * Lets link control pass outside the limits, so that no rule can take a link down. Each kind has a small bucket of its
 * own, and what exceeds that is limited like any other traffic.
 */
final class ControlAllowance {
    private static final long BYTES_PER_SECOND = 8_000;
    private static final long BURST_BYTES = 16_000;

    private final Meter meter;
    private final long[] words = new long[LinkControl.values().length];

    ControlAllowance(EngineClock clock) {
        Allowance allowance = Allowance.of(Unit.BYTES, BYTES_PER_SECOND, new Burst.Size(BURST_BYTES), true);
        meter = new Meter(0, Scope.TOTAL, Unit.BYTES, clock, allowance, Tariff.FRAMES);
    }

    /** Whether this is link control within its allowance, to which it is then charged. */
    boolean admits(Packet packet) {
        LinkControl kind = packet.linkControl();
        if (kind == null) {
            return false;
        }
        long cost = meter.cost(packet, packet.segments());
        if (cost > meter.tokens(words[kind.ordinal()])) {
            return false;
        }
        words[kind.ordinal()] = meter.charged(words[kind.ordinal()], cost);
        return true;
    }
}
