package shaper.core.flow;

import shaper.core.bucket.Meter;
import shaper.core.packet.FlowKey;
import shaper.core.policy.Policy;
import shaper.core.rule.Unit;
import shaper.core.table.KeyedTable;
import shaper.core.table.Memory;

/**
 * The level of the scheduler between paths and flows: a record for the flows of one address that share a path and their
 * per-host limits.
 *
 * <pre>
 *  0         16     24       32      56              72        88      92        96                 104
 *  | address | path | meters | links | queue of flows | tickets | users | backlog | backlogged flows |
 * </pre>
 */
public final class Hosts extends KeyedTable {
    public static final int LINKS = 32;
    public static final int FLOW_QUEUE = 56;

    private static final int TICKETS = 72;
    private static final int USERS = 88;
    private static final int BACKLOG_BYTES = 92;
    private static final int BACKLOGGED_FLOWS = 96;
    private static final int RECORD_BYTES = 104;

    private final long[] key = new long[4];

    Hosts(Memory memory, int capacity, long seed) {
        super(memory, RECORD_BYTES, capacity, 4, seed);
    }

    int acquire(Policy policy, FlowKey flow) {
        key[0] = flow.addressHigh(policy.hostIsSource);
        key[1] = flow.addressLow(policy.hostIsSource);
        key[2] = (long) policy.path.id() << 1 | (flow.isIpv6() ? 1 : 0);
        key[3] = 0;
        for (Meter meter : policy.hostQueueing) {
            key[3] = key[3] << Integer.SIZE | Integer.toUnsignedLong(meter.id());
        }
        int host = findOrInsert(key);
        addInt(host, USERS, 1);
        return host;
    }

    void release(int host) {
        if (addInt(host, USERS, -1) == 0) {
            remove(host);
        }
    }

    /**
     * The host's bucket as it stood when this record began to wait. It may send once that much is paid off, whatever
     * the same address has sent on other paths since, so its paths take turns.
     */
    public long ticket(int host, Unit unit) {
        return getLong(host, TICKETS + unit.ordinal() * Long.BYTES);
    }

    public void setTicket(int host, Unit unit, long word) {
        putLong(host, TICKETS + unit.ordinal() * Long.BYTES, word);
    }

    public int backlogBytes(int host) {
        return getInt(host, BACKLOG_BYTES);
    }

    public int backloggedFlows(int host) {
        return getInt(host, BACKLOGGED_FLOWS);
    }

    public void addBacklog(int host, int bytes, int flows) {
        addInt(host, BACKLOG_BYTES, bytes);
        addInt(host, BACKLOGGED_FLOWS, flows);
    }
}
