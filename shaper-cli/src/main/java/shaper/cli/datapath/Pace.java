package shaper.cli.datapath;

/** Tells whether a lane has lately been sending at 2 Gbit/s or more. */
final class Pace {
    private static final long STRETCH_BYTES = 500_000;
    private static final long STRETCH_NS = 2_000_000;

    private long bytes;
    private long startNs;
    private boolean wasFast;

    void sent(int length) {
        bytes += length;
    }

    boolean isFast(long nowNs) {
        boolean inTime = nowNs - startNs <= STRETCH_NS;
        if (bytes >= STRETCH_BYTES || !inTime) {
            wasFast = inTime;
            bytes = 0;
            startNs = nowNs;
        }
        return wasFast;
    }
}
