package shaper.core.offload;

import shaper.core.packet.FlowKey;

/**
 * The kernel's side of leases: slots that each name a TCP or UDP flow, and that only count. A packet of that flow goes
 * on without the daemon if its frame bytes fit under the slot's ceiling, and if it would overtake no packet that is
 * still on its way through the daemon. A slot's counts never go down.
 */
public interface LeaseTable {
    int SLOTS = 16;

    /** Names a slot's flow. Its ceiling is zero. */
    void open(int slot, FlowKey flow);

    /** Lets packets pass while {@link #spentBytes} stays at or under this. */
    void setCeiling(int slot, long bytes);

    /** Ends a lease. A packet that was passing at that moment may still be counted afterwards. */
    void close(int slot);

    long spentBytes(int slot);

    /** By segment. */
    long spentPackets(int slot);
}
