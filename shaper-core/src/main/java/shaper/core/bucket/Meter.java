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
    private static final long LONG_REST_NS = 86_400 * Refill.SECOND_NS;

    private final int id;
    private final Scope scope;
    private final Unit unit;
    private final EngineClock clock;
    private Allowance allowance;
    private Tariff tariff;
    private Refill refill;
    private long baseNs;
    private long baseUnits;

    // What a packet needs of the objects above. With many rules, following each reference would be a cache miss.
    private final boolean isPerFlow;
    private final boolean isPerHost;
    private final int unitIndex;
    private boolean costsPlainBytes;
    private long depth;
    private long piece;
    private long perSecond;
    private long catchUpWindow;

    // The clock stands still for a whole batch, so these are worked out once for all of it.
    private long readAtTick;
    private long readAtNs;
    private long earned;
    private long catchUp;

    private long sharedWord;
    private int sharedReserved;
    private int leases;

    public Meter(int id, Scope scope, Unit unit, EngineClock clock, Allowance allowance, Tariff tariff) {
        this.id = id;
        this.scope = scope;
        this.unit = unit;
        this.clock = clock;
        isPerFlow = scope == Scope.PER_FLOW;
        isPerHost = scope == Scope.PER_HOST;
        unitIndex = unit.ordinal();
        readAtNs = clock.nowNs();
        setTariff(tariff);
        setAllowance(allowance);
    }

    /** Changes the limit. A bucket keeps its tokens as far as they fit, and gains only what it earned while full. */
    public void retune(Allowance newAllowance, Tariff newTariff) {
        setTariff(newTariff);
        if (!newAllowance.equals(allowance)) {
            baseUnits = earned() + depth - newAllowance.depth();
            setAllowance(newAllowance);
        }
    }

    private void setTariff(Tariff newTariff) {
        tariff = newTariff;
        costsPlainBytes = unit == Unit.BYTES && tariff.isPlain();
    }

    private void setAllowance(Allowance newAllowance) {
        allowance = newAllowance;
        depth = allowance.depth();
        piece = allowance.piece();
        perSecond = allowance.perSecond();
        refill = new Refill(perSecond, Refill.SECOND_NS);
        catchUpWindow = refill.unitsIn(EngineClock.CATCH_UP_WINDOW_NS);
        baseNs = clock.nowNs();
        readClock();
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

    public boolean isPerFlow() {
        return isPerFlow;
    }

    public boolean isPerHost() {
        return isPerHost;
    }

    /** The unit's ordinal, by which a record finds its word for this limit. */
    public int unitIndex() {
        return unitIndex;
    }

    public long perSecond() {
        return perSecond;
    }

    public long piece() {
        return piece;
    }

    public long depth() {
        return depth;
    }

    /** A piece in bytes, taking packets to be full frames. */
    public long pieceBytes() {
        return unit == Unit.BYTES ? piece : piece / Allowance.PARTS * Packet.FRAME_BYTES;
    }

    /** The only bucket of a total or a guarantee. */
    public long sharedWord() {
        earned(); // Reading the clock may reset the word, after a long rest.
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
        if (costsPlainBytes) {
            return packet.frameBytes(segments);
        }
        return unit == Unit.BYTES ? tariff.bytes(packet, segments) : segments * Allowance.PARTS;
    }

    /** The word of a full bucket. */
    public long earned() {
        if (readAtTick != clock.ticks()) {
            readClock();
        }
        return earned;
    }

    private void readClock() {
        long idleNs = clock.nowNs() - readAtNs;
        // At the highest rates the count wraps in months, and would then show a full bucket as deep in debt.
        boolean hasRested = idleNs > LONG_REST_NS && idleNs > refill.nsFor(Bucket.debt(sharedWord, earned));
        readAtTick = clock.ticks();
        readAtNs = clock.nowNs();
        earned = baseUnits + refill.unitsIn(readAtNs - baseNs);
        sharedWord = hasRested ? earned - catchUpWindow - 1 : sharedWord;
        catchUp = refill.unitsIn(clock.catchUpNs());
    }

    /** How much a bucket lacks for this cost; zero or less if it may pass. */
    public long shortfall(long word, long cost) {
        return Bucket.shortfall(word, earned(), cost, depth);
    }

    /** How long until this cost may pass. */
    public long waitNs(long word, long cost) {
        return refill.nsFor(shortfall(word, cost));
    }

    /** How long until a piece may pass. */
    public long pieceWaitNs(long word) {
        return waitNs(word, piece);
    }

    /** What a bucket holds. It is negative after a cost above the depth. */
    public long tokens(long word) {
        return depth - Bucket.debt(word, earned());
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
        return Bucket.charged(word, full - word <= catchUpWindow ? full - catchUp : full, cost);
    }

    /** The word of a bucket here that holds as many tokens as one of another meter, as far as they fit. */
    public long carriedOver(Meter from, long word) {
        return from.id == id ? word : earned() + depth - Math.clamp(from.tokens(word), 0, depth);
    }
}
