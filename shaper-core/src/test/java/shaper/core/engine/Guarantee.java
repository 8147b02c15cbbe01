package shaper.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static shaper.core.engine.Simulation.SECOND;

import java.util.Comparator;
import java.util.List;
import shaper.core.engine.SimulatedFrames.Delivery;

/** The oracle for every limit: in any interval a bucket passes at most rate x time + burst + a piece for each path. */
record Guarantee(long bytesPerSecond, int paths, long catchUpNs) {
    private static final int FRAME_BYTES = 1514;

    void check(List<Sender> senders) {
        check(senders, 0);
    }

    /** Checks every interval that starts at or after this time. */
    void check(List<Sender> senders, long fromNs) {
        double millisecondBytes = bytesPerSecond / 1000.0;
        double burstBytes = Math.max(millisecondBytes, 2 * FRAME_BYTES);
        double pieceBytes = Math.clamp(millisecondBytes, FRAME_BYTES, 48 * FRAME_BYTES);
        // A bucket holds one piece beyond its burst, and each path that crosses other buckets can hold one more.
        double allowedBytes = burstBytes + (1 + paths) * pieceBytes + (double) bytesPerSecond * catchUpNs / SECOND;
        assertThat(worstExcessBytes(senders, fromNs))
                .as("most bytes beyond rate x time at %d B/s", bytesPerSecond)
                .isLessThanOrEqualTo(allowedBytes + 1);
    }

    private double worstExcessBytes(List<Sender> senders, long fromNs) {
        List<Delivery> deliveries = senders.stream()
                .flatMap(sender -> sender.between(fromNs, Long.MAX_VALUE).stream())
                .sorted(Comparator.comparingLong(Delivery::atNs))
                .toList();
        double worst = 0;
        double excess = 0;
        long lastNs = 0;
        for (Delivery delivery : deliveries) {
            excess = Math.max(excess - (double) bytesPerSecond * (delivery.atNs() - lastNs) / SECOND, 0)
                    + delivery.frameBytes();
            worst = Math.max(worst, excess);
            lastNs = delivery.atNs();
        }
        return worst;
    }
}
