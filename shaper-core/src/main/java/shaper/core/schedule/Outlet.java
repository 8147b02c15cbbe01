package shaper.core.schedule;

import shaper.core.bucket.EngineClock;
import shaper.core.flow.Flows;
import shaper.core.packet.Datagrams;
import shaper.core.packet.Ecn;
import shaper.core.packet.Packet;
import shaper.core.packet.PacketCutter;
import shaper.core.policy.Policy;
import shaper.core.policy.RuleState;

/** The only way out of the engine. It sends or drops a packet's first segments, counts them, and leaves the rest. */
final class Outlet {
    private final Sink sink;
    private final Flows flows;
    private final Datagrams datagrams;
    private final EngineClock clock;
    private final Ledger ledger;
    private final PacketCutter cutter = new PacketCutter();

    Outlet(Sink sink, Flows flows, Datagrams datagrams, EngineClock clock, Ledger ledger) {
        this.sink = sink;
        this.flows = flows;
        this.datagrams = datagrams;
        this.clock = clock;
        this.ledger = ledger;
    }

    void send(int flow, Policy policy, Packet packet, int segments, long delayNs, boolean mark) {
        if (write(packet, segments, mark)) {
            for (RuleState rule : policy.rules) {
                rule.countSent(packet, segments, delayNs, mark);
            }
            flows.countSent(flow, packet.frameBytes(segments), segments, delayNs, clock.nowNs());
        } else {
            countDropped(flow, policy, segments);
        }
        cutter.keepRest(packet, segments);
    }

    /** Sends a whole packet that belongs to no flow or rule. */
    void send(Packet packet) {
        write(packet, packet.segments(), false);
    }

    void drop(int flow, Policy policy, Packet packet, int segments, DropCause cause) {
        countDropped(flow, policy, segments);
        drop(packet, segments, cause);
    }

    void drop(Packet packet, int segments, DropCause cause) {
        ledger.dropped[cause.ordinal()] += segments;
        datagrams.doom(packet);
        cutter.cutFront(packet, segments);
        cutter.keepRest(packet, segments);
    }

    private boolean write(Packet packet, int segments, boolean mark) {
        int length = cutter.cutFront(packet, segments);
        if (mark) {
            Ecn.mark(packet);
        }
        boolean written = sink.send(packet.start(), length);
        if (written) {
            ledger.sent += segments;
        } else {
            ledger.dropped[DropCause.WRITE_FAILED.ordinal()] += segments;
        }
        return written;
    }

    private void countDropped(int flow, Policy policy, int segments) {
        for (RuleState rule : policy.rules) {
            rule.countDropped(segments);
        }
        flows.countDropped(flow, segments);
    }
}
