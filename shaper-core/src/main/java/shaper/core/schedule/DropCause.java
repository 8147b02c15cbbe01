package shaper.core.schedule;

/** Why the engine dropped a packet. */
public enum DropCause {
    /** Over a limit that drops its excess. */
    POLICED(false),
    /** Over a limit on new connections. */
    CONNECTION_LIMIT(false),
    /** Its flow's or its host's queue held all that it may. */
    QUEUE_FULL(false),
    /** Its flow's queue stayed too long, and a drop tells the sender so. */
    QUEUE_DELAY(false),
    /** Another fragment of its datagram was dropped. */
    FRAGMENT(false),
    /** No memory was left for it to wait in. */
    NO_BUFFER(true),
    /** No record was left for its flow, not even a shared one. */
    NO_FLOW(true),
    /** It waited through a time when the daemon wasn't running. */
    STALE(true),
    /** Too short to be a frame. */
    MALFORMED(true),
    /** The kernel refused it. */
    WRITE_FAILED(true);

    private final boolean overload;

    DropCause(boolean overload) {
        this.overload = overload;
    }

    /** Whether the cause lies in the daemon or the machine, and not in a limit. */
    public boolean isOverload() {
        return overload;
    }
}
