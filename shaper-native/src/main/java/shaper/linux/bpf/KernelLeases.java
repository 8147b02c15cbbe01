package shaper.linux.bpf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import shaper.core.offload.LeaseTable;
import shaper.core.packet.FlowKey;

/** One lane's leases, in the memory that {@code native/lease.h} reads. They lapse with the heartbeat. */
final class KernelLeases implements LeaseTable {
    private static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();
    private static final ValueLayout.OfLong ADDRESS_HALF = JAVA_LONG.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfShort PORT = JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN);

    private final MemorySegment lane;
    private long openSlots;

    KernelLeases(MemorySegment lane) {
        this.lane = lane;
    }

    @Override
    public void open(int slot, FlowKey flow) {
        for (long end = 0; end < 2; end++) {
            boolean source = end == 0;
            long address = field(slot, Layout.LEASE_ADDRESSES) + end * 2 * Long.BYTES;
            lane.set(ADDRESS_HALF, address, flow.addressHigh(source));
            lane.set(ADDRESS_HALF, address + Long.BYTES, flow.addressLow(source));
            lane.set(PORT, field(slot, Layout.LEASE_PORTS) + end * Short.BYTES, (short) flow.port(source));
        }
        lane.set(JAVA_BYTE, field(slot, Layout.LEASE_IS_IPV6), (byte) (flow.isIpv6() ? 1 : 0));
        lane.set(JAVA_BYTE, field(slot, Layout.LEASE_PROTOCOL), (byte) flow.protocol());
        set(field(slot, Layout.LEASE_IN_USE), 0);
        openSlots |= 1L << slot;
        set(Layout.LANE_OPEN_LEASES, openSlots);
    }

    @Override
    public void setCeiling(int slot, long bytes) {
        set(field(slot, Layout.LEASE_CEILING_BYTES), bytes);
    }

    @Override
    public void close(int slot) {
        // No TCP or UDP packet has protocol 0, so the flow's next lease is found even if it is in a later slot.
        lane.set(JAVA_BYTE, field(slot, Layout.LEASE_PROTOCOL), (byte) 0);
        setCeiling(slot, 0);
        openSlots &= ~(1L << slot);
        set(Layout.LANE_OPEN_LEASES, openSlots);
    }

    @Override
    public long spentBytes(int slot) {
        return (long) WORD.getVolatile(lane, field(slot, Layout.LEASE_SPENT_BYTES));
    }

    @Override
    public long spentPackets(int slot) {
        return (long) WORD.getVolatile(lane, field(slot, Layout.LEASE_SPENT_PACKETS));
    }

    private static long field(int slot, int offset) {
        return Layout.LANE_LEASES + (long) slot * Layout.LEASE_BYTES + offset;
    }

    private void set(long offset, long value) {
        WORD.setVolatile(lane, offset, value);
    }
}
