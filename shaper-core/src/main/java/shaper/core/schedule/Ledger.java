package shaper.core.schedule;

/** Where every packet went, by segment: received = sent + dropped + queued. Only the engine's thread writes it. */
public final class Ledger {
    long received;
    long sent;
    long queued;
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

    public long dropped(DropCause cause) {
        return dropped[cause.ordinal()];
    }
}
