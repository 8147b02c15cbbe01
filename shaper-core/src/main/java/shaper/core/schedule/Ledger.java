package shaper.core.schedule;

/** Where every packet went, by segment: received = sent + dropped + queued. Only the engine's thread writes it. */
public final class Ledger {
    long received;
    long sent;
    long queued;
    long releasedBytes;
    final long[] dropped = new long[DropCause.values().length];

    public long received() {
        return received;
    }

    public long sent() {
        return sent;
    }

    public long queued() {
        return queued;
    }

    /** About how many bytes have been sent after waiting. */
    public long releasedBytes() {
        return releasedBytes;
    }

    public long dropped(DropCause cause) {
        return dropped[cause.ordinal()];
    }
}
