package shaper.core.engine;

import static shaper.core.engine.SimulatedFrames.FULL_PAYLOAD_BYTES;

import shaper.core.engine.SimulatedFrames.Delivery;

/** Enough of TCP to answer CoDel: slow start, additive increase, and CUBIC's decrease once a round trip. */
final class CongestionWindow {
    private final Simulation simulation;
    private final Sender sender;
    private final long roundTripNs;
    private double windowSegments = 10;
    private boolean slowStart = true;
    private int acknowledged;
    private int recoveredAt;

    CongestionWindow(Simulation simulation, Sender sender, long roundTripNs) {
        this.simulation = simulation;
        this.sender = sender;
        this.roundTripNs = roundTripNs;
        simulation.after(0, this::fill);
    }

    void delivered(Delivery delivery) {
        simulation.after(roundTripNs, () -> acknowledge(delivery));
    }

    private void acknowledge(Delivery delivery) {
        boolean congested = delivery.marked() || delivery.sequence() != acknowledged;
        acknowledged = delivery.sequence() + delivery.payloadBytes();
        if (congested && acknowledged > recoveredAt) {
            windowSegments = Math.max(windowSegments * 0.7, 2);
            slowStart = false;
            recoveredAt = sender.nextSequence();
        } else {
            windowSegments += delivery.segments() * (slowStart ? 1 : 0.53 / windowSegments);
        }
        fill();
    }

    private void fill() {
        int room = (int) windowSegments - (sender.nextSequence() - acknowledged) / FULL_PAYLOAD_BYTES;
        for (; room > 0; room -= 44) {
            sender.send(Math.min(room, 44) * FULL_PAYLOAD_BYTES);
        }
    }
}
