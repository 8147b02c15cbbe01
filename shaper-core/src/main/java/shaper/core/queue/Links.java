package shaper.core.queue;

/**
 * The part of a record by which it waits in a {@link FairQueue} or on a {@link TimingWheel}, never both at once.
 *
 * <pre>
 *  0                      4      8          12      16    24
 *  | first child, or slot | next | previous | place | tag |
 * </pre>
 */
public final class Links {
    public static final int BYTES = 24;

    /** The places that a record can be in. */
    public static final int NOWHERE = 0;

    public static final int IN_QUEUE = 1;
    public static final int ON_WHEEL = 2;

    /** The offset of the field that holds one of them. */
    public static final int PLACE = 12;

    static final int CHILD = 0;
    static final int SLOT = 0;
    static final int NEXT = 4;
    static final int PREVIOUS = 8;
    static final int TAG = 16;

    private Links() {}
}
