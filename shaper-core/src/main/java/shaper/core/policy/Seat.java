package shaper.core.policy;

import org.jspecify.annotations.Nullable;
import shaper.core.bucket.Meter;
import shaper.core.packet.Packet;
import shaper.core.rule.Priority;

/** A path's place at one of its totals, and the grant that it holds from it: tokens paid for but not yet spent. */
public final class Seat {
    private record Claim(Reserve reserve, Line.Ticket ticket) {}

    private final Path path;
    private final Total total;
    private final Line.Ticket ticket;
    private final @Nullable Claim claim;
    private long grant;

    Seat(Path path, Total total, Priority priority, @Nullable Meter guarantee) {
        this.path = path;
        this.total = total;
        ticket = total.line.ticket(this, priority);
        Reserve reserve = guarantee == null ? null : total.acquire(guarantee);
        claim = reserve == null ? null : new Claim(reserve, reserve.line.ticket(this, priority));
    }

    public Path path() {
        return path;
    }

    public Total total() {
        return total;
    }

    public boolean isGuaranteed() {
        return claim != null;
    }

    /** Tops the grant up to cover this piece. Returns zero, or how long until the total's bucket can. */
    public long buyGrant(Packet packet, int segments) {
        Meter meter = total.meter();
        long lacking = lacking(packet, segments);
        if (meter == null || lacking <= 0) {
            return 0;
        }
        long waitNs = meter.waitNs(meter.sharedWord(), lacking);
        if (waitNs == 0) {
            meter.setSharedWord(meter.charged(meter.sharedWord(), lacking));
            grant += lacking;
        }
        return waitNs;
    }

    long lacking(Packet packet, int segments) {
        Meter meter = total.meter();
        return meter == null ? 0 : meter.cost(packet, segments) - grant;
    }

    void spendGrant(Packet packet, int segments) {
        Meter meter = total.meter();
        if (meter != null) {
            // What is left of a grant that was bought before the rate was lowered would be a burst.
            grant = Math.min(-lacking(packet, segments), meter.piece());
        }
    }

    void join(long nowNs) {
        total.waitingPaths++;
        ticket.join(headStartBytes());
        if (claim != null) {
            if (claim.reserve.line.first() == null) {
                total.waitingReserves.put(claim.reserve, claim.reserve.owedFromNs(nowNs));
            }
            claim.ticket.join(headStartBytes());
        }
    }

    void leave() {
        total.waitingPaths--;
        ticket.leave();
        if (claim != null) {
            claim.ticket.leave();
            if (claim.reserve.line.first() == null) {
                total.waitingReserves.remove(claim.reserve);
            }
        }
    }

    void served(long bytes) {
        ticket.served(bytes);
        if (claim != null) {
            claim.ticket.served(bytes);
            ticket.limitLead(Math.max(headStartBytes(), bytes));
        }
    }

    void close() {
        if (claim != null) {
            total.release(claim.reserve);
        }
    }

    private long headStartBytes() {
        Meter meter = total.meter();
        return 2 * (meter == null ? Packet.FRAME_BYTES : meter.pieceBytes());
    }
}
