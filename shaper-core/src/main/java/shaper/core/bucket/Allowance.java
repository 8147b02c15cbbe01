package shaper.core.bucket;

import org.jspecify.annotations.Nullable;
import shaper.core.packet.Packet;
import shaper.core.rule.Burst;
import shaper.core.rule.Unit;

/**
 * A rate with the sizes that follow from it, in a meter's units.
 *
 * @param piece the most that is released at once from a queue: about 1 ms at this rate, and at least one frame
 * @param depth the most that a full bucket holds. For bytes that is the burst and one piece, so that a small packet
 *     finds room while a bulk flow waits for its next piece
 */
public record Allowance(long perSecond, long piece, long depth) {
    /** Packets and connections are counted in parts, so that their buckets fill as smoothly as those of bytes. */
    public static final long PARTS = 1024;

    private static final long PIECE_NS = 1_000_000;
    private static final long MAX_PIECE_BYTES = 48L * Packet.FRAME_BYTES;
    private static final long MAX_PIECE_PACKETS = 64;

    private static final long QUEUEING_BURST_NS = 1_000_000;
    private static final long POLICING_BURST_NS = 100_000_000;
    private static final long MIN_DEFAULT_BURST_BYTES = 2L * Packet.FRAME_BYTES;

    /** The allowance for a rule's rate and burst, where null is the default burst. */
    public static Allowance of(Unit unit, long rate, @Nullable Burst burst, boolean police) {
        long perSecond = unit == Unit.BYTES ? rate : rate * PARTS;
        Refill refill = new Refill(perSecond, Refill.SECOND_NS);
        if (unit != Unit.BYTES) {
            long piece = Math.clamp(refill.unitsIn(PIECE_NS) / PARTS, 1, MAX_PIECE_PACKETS) * PARTS;
            long depth = burst instanceof Burst.Time(long ns) ? refill.unitsIn(ns) : perSecond;
            return new Allowance(perSecond, piece, Math.max(depth, piece));
        }
        long piece = Math.clamp(refill.unitsIn(PIECE_NS), Packet.FRAME_BYTES, MAX_PIECE_BYTES);
        long burstBytes =
                switch (burst) {
                    case Burst.Size(long bytes) -> bytes;
                    case Burst.Time(long ns) -> refill.unitsIn(ns);
                    case null ->
                        Math.max(
                                refill.unitsIn(police ? POLICING_BURST_NS : QUEUEING_BURST_NS),
                                MIN_DEFAULT_BURST_BYTES);
                };
        return new Allowance(perSecond, piece, burstBytes + piece);
    }
}
