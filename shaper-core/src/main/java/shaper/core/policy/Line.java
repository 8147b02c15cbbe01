package shaper.core.policy;

import org.jspecify.annotations.Nullable;
import shaper.core.queue.FairShare;
import shaper.core.queue.MinHeap;
import shaper.core.rule.Priority;

/** Paths that wait for a total: the highest priority first, and those of one priority by {@link FairShare}. */
final class Line {
    /** A path's standing in one line, which it keeps while it is away. */
    static final class Ticket extends MinHeap.Item {
        private final Seat seat;
        private final Rank rank;
        private long tag = Long.MIN_VALUE;

        private Ticket(Seat seat, Rank rank) {
            this.seat = seat;
            this.rank = rank;
        }

        void join(long headStartBytes) {
            tag = FairShare.joiningTag(tag, rank.position, headStartBytes);
            rank.waiting.put(this, tag);
        }

        void leave() {
            rank.waiting.remove(this);
        }

        /** Notes service to a path that has left the line. */
        void served(long bytes) {
            rank.position = FairShare.positionAfter(
                    rank.position, tag, bytes, rank.waiting.firstKey(), rank.waiting.size() + 1);
            tag += bytes;
        }

        /** Keeps service that was given out of turn from counting against the path for long. */
        void limitLead(long bytes) {
            tag = Math.min(tag, rank.position + bytes);
        }
    }

    private static final class Rank {
        private final MinHeap<Ticket> waiting = new MinHeap<>();
        private long position;
    }

    private final @Nullable Rank[] ranks = new Rank[Total.PRIORITIES];

    Ticket ticket(Seat seat, Priority priority) {
        Rank rank = ranks[priority.ordinal()];
        if (rank == null) {
            rank = new Rank();
            ranks[priority.ordinal()] = rank;
        }
        return new Ticket(seat, rank);
    }

    @Nullable
    Seat first() {
        for (Rank rank : ranks) {
            Ticket ticket = rank == null ? null : rank.waiting.first();
            if (ticket != null) {
                return ticket.seat;
            }
        }
        return null;
    }
}
