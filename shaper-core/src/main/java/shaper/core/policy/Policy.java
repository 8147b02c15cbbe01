package shaper.core.policy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import shaper.core.bucket.Meter;
import shaper.core.packet.Packet;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/**
 * What all flows that match the same rules have in common, with the meters sorted ahead of time into the sets that a
 * packet loops over. An edit of any of those rules makes a new policy.
 */
public final class Policy {
    /** The rules that count this traffic, the most specific first. */
    public final RuleState[] rules;

    public final Path path;

    /** The end that is the flow's host in fair shares. */
    public final boolean hostIsSource;

    /** Every limit. */
    public final Meter[] meters;

    /** Byte and packet limits: all of them, and those that queue and that drop the excess. */
    public final Meter[] traffic;

    public final Meter[] queueing;
    public final Meter[] policing;

    /** Those that a queued piece is charged to when it leaves. The others were paid by its path's grants. */
    public final Meter[] ungranted;

    /** The queueing limits for each flow, and for each host. */
    public final Meter[] flowQueueing;

    public final Meter[] hostQueueing;

    /** Connection limits: all of them, and those that drop the excess. */
    public final Meter[] connections;

    public final Meter[] connectionPolicing;

    /** How far ahead of the others a flow or host starts when it begins to wait: two pieces at the tightest limit. */
    public final long headStartBytes;

    /** Whether every limit and counter counts plain frame bytes, which is all that the kernel can. */
    public final boolean countsOnlyFrames;

    final int id;
    final Signature signature;
    int flows;

    private final List<Meter> perSourceHost;
    private int overflowFlow;
    private long backlogBytes;

    Policy(int id, Signature signature, Limits limits, Path path, boolean hostIsSource) {
        this.id = id;
        this.signature = signature;
        this.path = path;
        this.hostIsSource = hostIsSource;
        rules = limits.states();
        meters = limits.meters(_ -> true);
        traffic = limits.meters(limit -> !limit.countsConnections());
        queueing = limits.meters(Limits.Limit::queues);
        policing = limits.meters(Limits.Limit::polices);
        ungranted = limits.meters(limit -> limit.polices() || (limit.queues() && !limit.is(Scope.TOTAL)));
        flowQueueing = limits.meters(limit -> limit.queues() && limit.is(Scope.PER_FLOW));
        hostQueueing = limits.meters(limit -> limit.queues() && limit.is(Scope.PER_HOST));
        connections = limits.meters(Limits.Limit::countsConnections);
        connectionPolicing =
                limits.meters(limit -> limit.countsConnections() && limit.rule().police());
        long pieceBytes = queueing.length == 0 ? Packet.FRAME_BYTES : Long.MAX_VALUE;
        for (Meter meter : queueing) {
            pieceBytes = Math.min(pieceBytes, meter.pieceBytes());
        }
        headStartBytes = 2 * pieceBytes;
        boolean onlyFrames = limits.meters(limit -> limit.meter().unit() != Unit.BYTES).length == 0;
        for (RuleState rule : rules) {
            onlyFrames &= rule.countsFrames();
        }
        countsOnlyFrames = onlyFrames;
        perSourceHost = List.of(limits.meters(limit -> limit.is(Scope.PER_HOST) && limit.hostIsSource()));
    }

    public int id() {
        return id;
    }

    public long backlogBytes() {
        return backlogBytes;
    }

    /** Counts a change in the bytes that wait, and in the hosts that they belong to, here and at each total. */
    public void addBacklog(int bytes, int hosts) {
        backlogBytes += bytes;
        path.addBacklog(bytes, hosts);
    }

    /** Which end one of the per-host limits is kept for. */
    public boolean hostIsSource(Meter meter) {
        return perSourceHost.contains(meter);
    }

    /** The flow that stands in for all those that found the table full, or none. */
    public int overflowFlow() {
        return overflowFlow;
    }

    public void setOverflowFlow(int flow) {
        overflowFlow = flow;
    }

    public boolean has(Meter limit) {
        for (Meter meter : meters) {
            if (meter.id() == limit.id()) {
                return true;
            }
        }
        return false;
    }

    public @Nullable Meter meter(Scope scope, Unit unit) {
        for (Meter meter : meters) {
            if (meter.scope() == scope && meter.unit() == unit) {
                return meter;
            }
        }
        return null;
    }

    /** How long one of this packet's segments takes at the tightest queueing limit. */
    public long segmentNs(Packet packet) {
        long ns = 0;
        for (Meter meter : queueing) {
            ns = Math.max(ns, meter.nsFor(meter.cost(packet, 1)));
        }
        return ns;
    }
}
