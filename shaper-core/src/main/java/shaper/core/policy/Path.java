package shaper.core.policy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import shaper.core.bucket.Meter;
import shaper.core.packet.Packet;
import shaper.core.rule.Priority;
import shaper.core.rule.Unit;

/**
 * All the flows that pass the same totals on the same terms.
 *
 * <p>Totals can cross, so they are no tree. A path waits at one total at a time, narrowest first, for a grant of one
 * piece, and keeps the grants that it has. It sends once it holds all of them, so it can't starve between two busy
 * buckets that are never open together.
 */
public final class Path {
    /** One total, and whether the path's guarantee counts there. */
    record Stage(Total total, boolean guaranteed) {}

    record Key(
            List<Stage> stages, Priority priority, @Nullable Meter guarantee) {}

    final Key key;
    int policies;

    private final int id;
    private final Seat[] seats;
    private final Priority priority;
    private final @Nullable Meter guarantee;
    private final boolean sharesPackets;
    private @Nullable Seat waitingAt;

    Path(int id, Key key) {
        this.id = id;
        this.key = key;
        priority = key.priority();
        guarantee = key.guarantee();
        seats = new Seat[key.stages().size()];
        boolean limitsPackets = false;
        for (int i = 0; i < seats.length; i++) {
            Stage stage = key.stages().get(i);
            seats[i] = new Seat(this, stage.total(), priority, stage.guaranteed() ? guarantee : null);
            Meter meter = stage.total().meter();
            limitsPackets |= meter != null && meter.unit() == Unit.PACKETS;
        }
        sharesPackets = limitsPackets;
    }

    public int id() {
        return id;
    }

    public Priority priority() {
        return priority;
    }

    /** At least one, the narrowest total first. */
    public Seat[] seats() {
        return seats;
    }

    public @Nullable Seat waitingAt() {
        return waitingAt;
    }

    /** Joins the line at one total. The path must not be waiting at another. */
    public void waitAt(Seat seat, long nowNs) {
        seat.join(nowNs);
        waitingAt = seat;
    }

    public void stopWaiting() {
        if (waitingAt != null) {
            waitingAt.leave();
            waitingAt = null;
        }
    }

    /** Whether a packet could pass without overtaking anything that waits for one of these totals. */
    public boolean isClear() {
        for (Seat seat : seats) {
            if (seat.total().meter() != null && !seat.total().isIdle()) {
                return false;
            }
        }
        return true;
    }

    /** The first total whose grant doesn't cover this piece. */
    public @Nullable Seat firstUngranted(Packet packet, int segments) {
        for (Seat seat : seats) {
            if (seat.lacking(packet, segments) > 0) {
                return seat;
            }
        }
        return null;
    }

    public void spendGrants(Packet packet, int segments) {
        for (Seat seat : seats) {
            seat.spendGrant(packet, segments);
        }
    }

    /** What a piece counts for in fair shares. Where packets are what is scarce, a small one counts as a full one. */
    public long shareBytes(Packet packet, int segments) {
        return sharesPackets ? (long) segments * Packet.FRAME_BYTES : Math.max(packet.frameBytes(segments), 1);
    }

    /**
     * Notes that each of the path's busy hosts has been served this much more. Counting for one host, and not for all,
     * is what weights a path by its hosts.
     */
    public void served(long bytesForEachHost) {
        for (Seat seat : seats) {
            seat.served(bytesForEachHost);
        }
    }

    /** Counts sent traffic against the guarantee. What goes beyond the guarantee is not held against it later. */
    public void chargeGuarantee(Packet packet, int segments) {
        if (guarantee != null) {
            long cost = guarantee.cost(packet, segments);
            if (guarantee.restNs(guarantee.sharedWord()) <= 2 * Reserve.WINDOW_NS + guarantee.nsFor(cost)) {
                guarantee.setSharedWord(guarantee.charged(guarantee.sharedWord(), cost));
            }
        }
    }

    void addBacklog(long bytes, int hosts) {
        for (Seat seat : seats) {
            seat.total().addBacklog(priority, bytes, hosts);
        }
    }

    void close() {
        for (Seat seat : seats) {
            seat.close();
        }
    }
}
