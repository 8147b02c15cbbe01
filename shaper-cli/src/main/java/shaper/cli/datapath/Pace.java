package shaper.cli.datapath;

/** Tells whether a count of bytes has lately been growing at 2 Gbit/s or more. */
final class Pace {
    private static final long STRETCH_BYTES = 500_000;
    private static final long STRETCH_NS = 2_000_000;

    private long startBytes;
    private long startNs;
    private boolean wasFast;

    boolean isFast(long bytes, long nowNs) {
        boolean inTime = nowNs - startNs <= STRETCH_NS;
        if (bytes - startBytes >= STRETCH_BYTES || !inTime) {
            wasFast = inTime;
            startBytes = bytes;
            startNs = nowNs;
        }
        return wasFast;
    }
}
