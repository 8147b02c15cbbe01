package shaper.core.bucket;

import shaper.core.packet.Packet;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/**
 * What all the buckets of one limit have in common: the rate, the depth and the clock of units earned. The buckets
 * themselves are bare words, kept with their flow or host, or here if there is only one.
 *
 * <p>In any interval each of them passes at most {@code rate x time + burst}, plus one piece for each path through it,
 * plus at most 10 ms of catch-up after the daemon ran late. A change of rate rebases the clock and touches no bucket.
 */
public final class Meter {
    private final int id;
    private final Scope scope;
    private final Unit unit;
    private final EngineClock clock;

    private Allowance allowance;
    private Tariff tariff;
    private Refill refill;
    private long baseNs;
    private long baseUnits;
    private long readAtNs;
    private long earned;
    private long sharedWord;
    private int sharedReserved;
    private int leases;

    public Meter(int id, Scope scope, Unit unit, EngineClock clock, Allowance allowance, Tariff tariff) {
        this.id = id;
        this.scope = scope;
        this.unit = unit;
        this.clock = clock;
        this.allowance = allowance;
        this.tariff = tariff;
        this.refill = new Refill(allowance.perSecond(), Refill.SECOND_NS);
        this.baseNs = clock.nowNs();
        readClock();
    }

    /** Changes the limit. A bucket keeps its tokens as far as they fit, and gains only what it earned while full. */
    public void retune(Allowance newAllowance, Tariff newTariff) {
        tariff = newTariff;
        if (!newAllowance.equals(allowance)) {
            baseUnits = earned() + allowance.depth() - newAllowance.depth();
            baseNs = clock.nowNs();
            allowance = newAllowance;
            refill = new Refill(allowance.perSecond(), Refill.SECOND_NS);
            readClock();
        }
    }

    public int id() {
        return id;
    }

    public Scope scope() {
        return scope;
    }

    public Unit unit() {
        return unit;
    }

    public Allowance allowance() {
        return allowance;
    }

    /** A piece in bytes, taking packets to be full frames. */
    public long pieceBytes() {
        return unit == Unit.BYTES ? allowance.piece() : allowance.piece() / Allowance.PARTS * Packet.FRAME_BYTES;
    }

    /** The only bucket of a total or a guarantee. */
    public long sharedWord() {
        return withReserve(sharedWord, sharedReserved);
    }

    /** The bytes of that bucket that are out on lease. */
    public int sharedReserved() {
        return sharedReserved;
    }

    public void setSharedReserved(int bytes) {
        sharedReserved = bytes;
    }

    /** Whether any of the buckets may have bytes out on lease. */
    public boolean isLeased() {
        return leases > 0;
    }

    public void countLeases(int change) {
        leases += change;
    }

    /** A bucket's word, given that it can't refill into the part of its depth that is out on lease. */
    public long withReserve(long word, int reservedBytes) {
        return reservedBytes == 0 ? word : earned() + Math.max(Bucket.debt(word, earned()), reservedBytes);
    }

    public void setSharedWord(long word) {
        sharedWord = word;
    }

    /** The cost of a packet's first so many segments. */
    public long cost(Packet packet, int segments) {
        return unit == Unit.BYTES ? tariff.bytes(packet, segments) : segments * Allowance.PARTS;
    }

    /** The word of a full bucket. */
    public long earned() {
        if (readAtNs != clock.nowNs()) {
            readClock();
        }
        return earned;
    }

    /** The clock stands still for a whole batch, so this is worked out once for all of it. */
    private void readClock() {
        readAtNs = clock.nowNs();
        earned = baseUnits + refill.unitsIn(readAtNs - baseNs);
    }

    /** How much a bucket lacks for this cost; zero or less if it may pass. */
    public long shortfall(long word, long cost) {
        return Bucket.shortfall(word, earned(), cost, allowance.depth());
    }

    /** How long until this cost may pass. */
    public long waitNs(long word, long cost) {
        return refill.nsFor(shortfall(word, cost));
    }

    /** How long until a piece may pass. */
    public long pieceWaitNs(long word) {
        return waitNs(word, allowance.piece());
    }

    /** What a bucket holds. It is negative after a cost above the depth. */
    public long tokens(long word) {
        return allowance.depth() - Bucket.debt(word, earned());
    }

    /** How long until a bucket is full. */
    public long restNs(long word) {
        return refill.nsFor(Bucket.debt(word, earned()));
    }

    /** How long this cost takes to earn. */
    public long nsFor(long cost) {
        return refill.nsFor(cost);
    }

    public long charged(long word, long cost) {
        long full = earned();
        long catchUpNs = clock.catchUpNs();
        boolean catchesUp = catchUpNs > 0 && full - word <= refill.unitsIn(EngineClock.CATCH_UP_WINDOW_NS);
        return Bucket.charged(word, catchesUp ? full - refill.unitsIn(catchUpNs) : full, cost);
    }

    /** The word of a bucket here that holds as many tokens as one of another meter, as far as they fit. */
    public long carriedOver(Meter from, long word) {
        return from.id == id
                ? word
                : earned() + allowance.depth() - Math.clamp(from.tokens(word), 0, allowance.depth());
    }
}
