package shaper.core.queue;

import static shaper.core.table.Table.NONE;

import shaper.core.table.Memory;
import shaper.core.table.Table;

/**
 * Records that sleep until a time, in slots of 16 microseconds threaded through their {@link Links}. The wheel spans
 * about a second. A longer sleeper is woken at the rim, so whoever wakes must check that its time has come.
 */
public final class TimingWheel {
    public static final long NEVER = Long.MAX_VALUE;

    private static final int TICK_SHIFT = 14;
    private static final int SLOTS = 1 << 16;

    private final Table heads;
    private final Bitmap occupied = new Bitmap(SLOTS);
    private final Table members;
    private final int slot;
    private final int next;
    private final int previous;
    private final int place;
    private long earliestTick = NEVER;

    public TimingWheel(Memory memory, Table members, int linksOffset) {
        heads = new Table(memory, Integer.BYTES, SLOTS);
        this.members = members;
        slot = linksOffset + Links.SLOT;
        next = linksOffset + Links.NEXT;
        previous = linksOffset + Links.PREVIOUS;
        place = linksOffset + Links.PLACE;
    }

    public boolean holds(int member) {
        return members.getInt(member, place) == Links.ON_WHEEL;
    }

    public void sleep(int member, long nowNs, long waitNs) {
        long rim = Math.min(earliestTick, nowNs >> TICK_SHIFT) + SLOTS - 1;
        long tick = Math.min(((nowNs + waitNs - 1) >> TICK_SHIFT) + 1, rim);
        int index = indexOf(tick);
        int head = heads.getInt(index, 0);
        members.putInt(head, previous, member); // Record NONE is scratch.
        members.putInt(member, slot, index);
        members.putInt(member, next, head);
        members.putInt(member, previous, NONE);
        members.putInt(member, place, Links.ON_WHEEL);
        heads.putInt(index, 0, member);
        occupied.set(index);
        earliestTick = Math.min(earliestTick, tick);
    }

    public void cancel(int member) {
        int before = members.getInt(member, previous);
        int after = members.getInt(member, next);
        members.putInt(member, place, Links.NOWHERE);
        members.putInt(after, previous, before);
        if (before != NONE) {
            members.putInt(before, next, after);
            return;
        }
        int index = members.getInt(member, slot);
        heads.putInt(index, 0, after);
        if (after == NONE) {
            occupied.clear(index);
            if (index == indexOf(earliestTick)) {
                int following = occupied.nextSet(index);
                following = following < 0 ? occupied.nextSet(0) : following;
                earliestTick = following < 0 ? NEVER : earliestTick + indexOf(following - index);
            }
        }
    }

    /** Takes off one member whose time has come, or returns none. */
    public int wake(long nowNs) {
        if (earliestTick > nowNs >> TICK_SHIFT) {
            return NONE;
        }
        int member = heads.getInt(indexOf(earliestTick), 0);
        cancel(member);
        return member;
    }

    public long nextWakeNs() {
        return earliestTick == NEVER ? NEVER : earliestTick << TICK_SHIFT;
    }

    private static int indexOf(long tick) {
        return (int) tick & (SLOTS - 1);
    }
}
