package shaper.core.engine;

import java.util.Arrays;
import shaper.core.flow.Flows;
import shaper.core.packet.Datagrams;
import shaper.core.packet.FlowKey;
import shaper.core.packet.Packet;
import shaper.core.packet.PacketParser;
import shaper.core.packet.PacketPool;
import shaper.core.schedule.DropCause;
import shaper.core.schedule.Scheduler;

/** The frames read since the last run. They go through each step together, so that their cache misses overlap. */
final class Batch {
    private static final int MAX_PACKETS = 64;

    /** Below this many flows, their records stay in the cache anyway. */
    private static final int PREFETCH_FROM_FLOWS = 4096;

    private final PacketPool pool;
    private final Flows flows;
    private final Datagrams datagrams;
    private final Scheduler scheduler;
    private final Packet[] packets = new Packet[MAX_PACKETS];
    private final FlowKey[] keys = new FlowKey[MAX_PACKETS];
    private final int[] hashes = new int[MAX_PACKETS];
    private final int[] guesses = new int[MAX_PACKETS];
    private int size;

    /** Keeps the compiler from removing the prefetching reads. */
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    Batch(PacketPool pool, Flows flows, Datagrams datagrams, Scheduler scheduler) {
        this.pool = pool;
        this.flows = flows;
        this.datagrams = datagrams;
        this.scheduler = scheduler;
        Arrays.setAll(packets, _ -> pool.newView());
        Arrays.setAll(keys, _ -> new FlowKey());
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** Takes in the frame at the pool's receive offset, and says whether there is room for another. */
    boolean add(int length) {
        if (!PacketParser.parse(packets[size], pool.receiveOffset(), length, keys[size])) {
            scheduler.refuse(packets[size], DropCause.MALFORMED);
            return true;
        }
        size++;
        return pool.received(length) && size < MAX_PACKETS;
    }

    void admit(long nowNs) {
        for (int i = 0; i < size; i++) {
            if (packets[i].isFragment()) {
                datagrams.track(packets[i], keys[i], nowNs);
            }
            hashes[i] = flows.hash(keys[i]);
        }
        if (flows.size() >= PREFETCH_FROM_FLOWS) {
            prefetch();
        }
        for (int i = 0; i < size; i++) {
            scheduler.admit(packets[i], keys[i], hashes[i]);
        }
        clear();
    }

    void refuse(DropCause cause) {
        for (int i = 0; i < size; i++) {
            scheduler.refuse(packets[i], cause);
        }
        clear();
    }

    /** The two loops that miss the cache have no branch on what they read, so the processor runs ahead to the next miss. */
    private void prefetch() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += flows.prefetch(hashes[i]);
        }
        for (int i = 0; i < size; i++) {
            guesses[i] = flows.guess(hashes[i]);
        }
        boolean mayWait = scheduler.ledger().queued() > 0;
        for (int i = 0; i < size; i++) {
            sum += flows.prefetchRecord(guesses[i], mayWait);
        }
        prefetched = sum;
    }

    private void clear() {
        size = 0;
        pool.startBatch();
    }
}
