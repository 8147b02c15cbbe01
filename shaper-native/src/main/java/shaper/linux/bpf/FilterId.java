package shaper.linux.bpf;

/** The coarse filters of an interface. */
public enum FilterId {
    /** What some rule may match. It is diverted. */
    LIVE(Layout.LIVE),
    /** What rules that were just removed may match. It is diverted until it can't overtake a packet in the ring. */
    LEAVING(Layout.LEAVING),
    /** What an exempt rule may match. It has places in the ring that a flood can't take. */
    EXEMPT(Layout.EXEMPT);

    final int index;

    FilterId(int index) {
        this.index = index;
    }
}
