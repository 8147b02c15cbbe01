package shaper.core.flow;

import shaper.core.bucket.Meter;
import shaper.core.packet.FlowKey;
import shaper.core.policy.Policy;
import shaper.core.rule.Unit;
import shaper.core.table.Key;
import shaper.core.table.KeyedTable;
import shaper.core.table.Memory;

/**
 * The level of the scheduler between paths and flows: a record for the flows of one address that share a path and their
 * per-host limits.
 *
 * <pre>
 *  0                                        40      64               80        96      100       104    112
 *  | key: address, its family, path, meters | links | queue of flows | tickets | users | backlog | its flows |
 * </pre>
 */
public final class Hosts extends KeyedTable {
    public static final int LINKS = 40;
    public static final int FLOW_QUEUE = 64;

    private static final int TICKETS = 80;
    private static final int USERS = 96;
    private static final int BACKLOG_BYTES = 100;
    private static final int BACKLOGGED_FLOWS = 104;
    private static final int RECORD_BYTES = 112;

    private final Key key = new Key();

    Hosts(Memory memory, int capacity, long seed) {
        super(memory, RECORD_BYTES, capacity, seed);
    }

    int acquire(Policy policy, FlowKey flow) {
        long meters = 0;
        for (Meter meter : policy.hostQueueing) {
            meters = meters << Integer.SIZE | Integer.toUnsignedLong(meter.id());
        }
        boolean source = policy.hostIsSource;
        key.set(flow.addressHigh(source), flow.addressLow(source), flow.isIpv6() ? 1 : 0, policy.path.id(), meters);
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
