package shaper.core.policy;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import shaper.core.bucket.Allowance;
import shaper.core.bucket.Meter;
import shaper.core.bucket.Tariff;
import shaper.core.packet.Packet;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** One rule in one engine: its meters and its counters. Only that engine's thread writes it. */
public final class RuleState {
    static final Scope[] SCOPES = Scope.values();
    static final Unit[] UNITS = Unit.values();

    private final Policies owner;
    private final @Nullable Meter[] meters = new Meter[SCOPES.length * UNITS.length];
    private final @Nullable Total[] totals = new Total[UNITS.length];
    private Rule rule;
    private Tariff tariff;
    private boolean hasPlainTariff;

    private long bytes;
    private long packets;
    private long dropped;
    private long ecnMarked;
    private int flows;
    private long queueDelayNs;

    /** The earlier counters are those from the last engine, when the interface has been made again. */
    RuleState(Policies owner, Rule rule, RuleCounters earlier) {
        this.owner = owner;
        this.rule = rule;
        this.tariff = Tariff.of(rule);
        bytes = earlier.bytes();
        packets = earlier.packets();
        dropped = earlier.dropped();
        ecnMarked = earlier.ecnMarked();
        tuneMeters();
    }

    boolean belongsTo(Policies policies) {
        return owner == policies;
    }

    /** Takes on an edit of the rule. Limits that remain keep their meters, and so their buckets' balances. */
    void follow(Rule edited) {
        if (!edited.equals(rule)) {
            rule = edited;
            tariff = Tariff.of(edited);
            tuneMeters();
        }
    }

    private void tuneMeters() {
        hasPlainTariff = tariff.isPlain();
        for (Scope scope : SCOPES) {
            for (Unit unit : UNITS) {
                long rate = rule.rates(scope).get(owner.direction(), unit);
                Meter meter = rate == 0 ? null : tuned(scope, unit, rate);
                meters[scope.ordinal() * UNITS.length + unit.ordinal()] = meter;
                if (scope == Scope.TOTAL && meter == null) {
                    totals[unit.ordinal()] = null;
                }
            }
        }
    }

    private Meter tuned(Scope scope, Unit unit, long rate) {
        Allowance allowance = Allowance.of(unit, rate, rule.burst(), rule.police());
        Meter meter = meter(scope, unit);
        if (meter == null) {
            return owner.newMeter(scope, unit, allowance, tariff);
        }
        meter.retune(allowance, tariff);
        if (scope == Scope.MIN) {
            // A guarantee is owed only while nearly full, which a debt from the old rate or depth could put off for
            // long.
            meter.setSharedWord(meter.earned());
        }
        return meter;
    }

    @Nullable
    Meter meter(Scope scope, Unit unit) {
        return meters[scope.ordinal() * UNITS.length + unit.ordinal()];
    }

    /** The queue for a total that the rule has. */
    Total total(Unit unit) {
        Total total = totals[unit.ordinal()];
        if (total == null) {
            total = new Total(requireNonNull(meter(Scope.TOTAL, unit)));
            totals[unit.ordinal()] = total;
        }
        return total;
    }

    public String name() {
        return rule.name();
    }

    public void countSent(Packet packet, int segments, long delayNs, boolean marked) {
        bytes += hasPlainTariff ? packet.frameBytes(segments) : tariff.bytes(packet, segments);
        packets += segments;
        ecnMarked += marked ? segments : 0;
        queueDelayNs += (delayNs - queueDelayNs) >> 5;
    }

    public void countPassedInKernel(long frameBytes, long segments) {
        bytes += frameBytes;
        packets += segments;
        queueDelayNs = segments > 0 ? 0 : queueDelayNs;
    }

    boolean countsFrames() {
        return tariff.countsFrames();
    }

    public void countDropped(int segments) {
        dropped += segments;
    }

    void countFlows(int change) {
        flows += change;
    }

    RuleCounters counters() {
        int held = owner.isRetired() ? 0 : flows;
        return new RuleCounters(bytes, packets, dropped, ecnMarked, held, held == 0 ? 0 : queueDelayNs);
    }
}
