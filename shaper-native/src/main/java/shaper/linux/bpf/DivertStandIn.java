package shaper.linux.bpf;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Counts packets into a ring as the divert program does, for traffic that never meets the kernel's. */
public final class DivertStandIn {
    private final MemorySegment lane = Arena.ofAuto().allocate(Layout.LANE_BYTES, Long.BYTES);
    private long entered;

    /** Call it once. */
    public Ring ring() throws IOException {
        return new Ring(lane, 0);
    }

    /** Notes a packet that has just been written to the ring's TAP. */
    public void enter() {
        lane.set(JAVA_LONG, Ring.stampOf(entered), System.nanoTime());
        lane.set(JAVA_LONG, Layout.LANE_ENTERED, ++entered);
    }
}
