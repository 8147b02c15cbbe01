package shaper.core.offload;

import shaper.core.table.Table;

/** Spots flows that keep the daemon busy, from a sample of the frames that pass, with no state for the other flows. */
final class BusyFlows {
    /** A prime, so that flows which take turns are all sampled. */
    private static final int FRAMES_IN_A_SAMPLE = 31;

    /** So many samples in a row, none this long after the last, are about 1,000 frames a second. */
    private static final int STREAK = 3;

    private static final long MAX_GAP_NS = 30_000_000;
    private static final int PLACES = 64;

    private final int[] flows = new int[PLACES];
    private final int[] streaks = new int[PLACES];
    private final long[] sampledNs = new long[PLACES];
    private int untilSample = FRAMES_IN_A_SAMPLE;

    /** Notes a frame that passed at once, and says whether its flow has just proved busy. */
    boolean passed(int flow, long nowNs) {
        if (--untilSample > 0) {
            return false;
        }
        untilSample = FRAMES_IN_A_SAMPLE;
        int place = flow % PLACES;
        streaks[place] = flows[place] == flow && nowNs - sampledNs[place] <= MAX_GAP_NS ? streaks[place] + 1 : 1;
        flows[place] = flow;
        sampledNs[place] = nowNs;
        return streaks[place] % STREAK == 0;
    }

    /** Has a flow prove itself anew. */
    void forget(int flow) {
        if (flows[flow % PLACES] == flow) {
            flows[flow % PLACES] = Table.NONE;
        }
    }
}
