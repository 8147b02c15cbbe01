package shaper.core.engine;

import java.util.Arrays;
import shaper.core.offload.LeaseTable;
import shaper.core.packet.FlowKey;

/** The kernel's side of leases, for flows that are told apart by their source. */
final class SimulatedLeases implements LeaseTable {
    private static final class Slot {
        long source = -1;
        long ceilingBytes;
        long spentBytes;
        long spentPackets;
        boolean inUse;
    }

    private final Slot[] slots = new Slot[SLOTS];

    SimulatedLeases() {
        Arrays.setAll(slots, _ -> new Slot());
    }

    boolean passes(int address, int port, SimulatedFrames.Delivery packet, boolean ringIsEmpty) {
        for (Slot slot : slots) {
            if (slot.source == ((long) address << 32 | port)) {
                slot.inUse = (slot.inUse || ringIsEmpty) && slot.spentBytes + packet.frameBytes() <= slot.ceilingBytes;
                slot.spentBytes += slot.inUse ? packet.frameBytes() : 0;
                slot.spentPackets += slot.inUse ? packet.segments() : 0;
                return slot.inUse;
            }
        }
        return false;
    }

    boolean allClosed() {
        return Arrays.stream(slots).allMatch(slot -> slot.source == -1);
    }

    @Override
    public void open(int slot, FlowKey flow) {
        slots[slot].source = flow.addressHigh(true) | flow.port(true);
        slots[slot].inUse = false;
    }

    @Override
    public void setCeiling(int slot, long bytes) {
        slots[slot].ceilingBytes = bytes;
    }

    @Override
    public void close(int slot) {
        slots[slot].source = -1;
        slots[slot].ceilingBytes = 0;
    }

    @Override
    public long spentBytes(int slot) {
        return slots[slot].spentBytes;
    }

    @Override
    public long spentPackets(int slot) {
        return slots[slot].spentPackets;
    }
}
