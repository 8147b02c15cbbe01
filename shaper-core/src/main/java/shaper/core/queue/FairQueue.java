package shaper.core.queue;

import static shaper.core.table.Table.NONE;

import shaper.core.table.Table;

/**
 * For each record of one table, a queue of records of another that take turns by {@link FairShare}. It is a pairing
 * heap threaded through the members' {@link Links}, so any number of queues need no memory of their own.
 *
 * <pre>
 *  0      4      8          16
 *  | root | size | position |      in the owner
 * </pre>
 */
public final class FairQueue {
    public static final int HEADER_BYTES = 16;

    private final Table owners;
    private final int root;
    private final int size;
    private final int position;

    private final Table members;
    private final int child;
    private final int next;
    private final int previous;
    private final int place;
    private final int tag;

    public FairQueue(Table owners, int headerOffset, Table members, int linksOffset) {
        this.owners = owners;
        root = headerOffset;
        size = headerOffset + 4;
        position = headerOffset + 8;
        this.members = members;
        child = linksOffset + Links.CHILD;
        next = linksOffset + Links.NEXT;
        previous = linksOffset + Links.PREVIOUS;
        place = linksOffset + Links.PLACE;
        tag = linksOffset + Links.TAG;
    }

    /** The member whose turn it is, or none. */
    public int first(int owner) {
        return owners.getInt(owner, root);
    }

    public int size(int owner) {
        return owners.getInt(owner, size);
    }

    public boolean holds(int member) {
        return members.getInt(member, place) == Links.IN_QUEUE;
    }

    /** Wipes the history of a member that is in no queue, before it joins another owner's. */
    public void forget(int member) {
        members.putLong(member, tag, Long.MIN_VALUE);
    }

    public void join(int owner, int member, long headStartBytes) {
        members.putLong(
                member, tag, FairShare.joiningTag(tagOf(member), owners.getLong(owner, position), headStartBytes));
        members.putInt(member, child, NONE);
        members.putInt(member, place, Links.IN_QUEUE);
        owners.putInt(owner, root, meld(first(owner), member));
        owners.addInt(owner, size, 1);
    }

    public void leave(int owner, int member) {
        int rest = first(owner);
        if (member == rest) {
            rest = NONE;
        } else {
            int before = members.getInt(member, previous);
            int after = members.getInt(member, next);
            members.putInt(before, members.getInt(before, child) == member ? child : next, after);
            members.putInt(after, previous, before);
        }
        owners.putInt(owner, root, meld(rest, meldChildren(member)));
        owners.addInt(owner, size, -1);
        members.putInt(member, place, Links.NOWHERE);
    }

    /** Takes out the first member, which was served these bytes. Returns how far that moved the queue's position. */
    public long served(int owner, long bytes) {
        int member = first(owner);
        int sharers = size(owner);
        int rest = sharers == 1 ? NONE : meldChildren(member);
        long servedTag = tagOf(member);
        long before = owners.getLong(owner, position);
        long after =
                FairShare.positionAfter(before, servedTag, bytes, rest == NONE ? Long.MAX_VALUE : tagOf(rest), sharers);
        members.putInt(member, place, Links.NOWHERE);
        members.putLong(member, tag, servedTag + bytes);
        owners.putInt(owner, root, rest);
        owners.putInt(owner, size, sharers - 1);
        owners.putLong(owner, position, after);
        return after - before;
    }

    private long tagOf(int member) {
        return members.getLong(member, tag);
    }

    /** Joins two heaps; the first wins a tie. Record {@code NONE} is scratch, which saves testing for it. */
    private int meld(int a, int b) {
        if (a == NONE || b == NONE) {
            return a | b;
        }
        int parent = tagOf(b) < tagOf(a) ? b : a;
        int other = a ^ b ^ parent;
        int sibling = members.getInt(parent, child);
        members.putInt(sibling, previous, other);
        members.putInt(other, next, sibling);
        members.putInt(other, previous, parent);
        members.putInt(parent, child, other);
        return parent;
    }

    /** Melds a member's children in pairs from the left, and then the pairs from the right. */
    private int meldChildren(int member) {
        int pairs = NONE;
        for (int a = members.getInt(member, child); a != NONE; ) {
            int b = members.getInt(a, next);
            int following = b == NONE ? NONE : members.getInt(b, next);
            int pair = meld(b, a);
            members.putInt(pair, next, pairs);
            pairs = pair;
            a = following;
        }
        int heap = NONE;
        while (pairs != NONE) {
            int following = members.getInt(pairs, next);
            heap = meld(heap, pairs);
            pairs = following;
        }
        return heap;
    }
}
