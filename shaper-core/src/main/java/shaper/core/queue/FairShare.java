package shaper.core.queue;

/**
 * The virtual time of start-time fair queueing. A member's tag counts the bytes that it was served, the lowest tag goes
 * next, and the queue's position follows the lowest tag.
 *
 * <p>A member that was away comes back a little before the position. That puts sparse traffic, such as a ping, ahead of
 * bulk, and lets a member that was briefly throttled keep its share.
 */
public final class FairShare {
    private FairShare() {}

    /** The tag with which a member joins. The head start should cover two turns of a bulk member. */
    public static long joiningTag(long tag, long position, long headStartBytes) {
        return Math.max(tag, position - headStartBytes);
    }

    /**
     * The position after a member was served. Serving a newcomer moves it a little too, or an endless stream of
     * newcomers would all start at the same tag and starve everyone else.
     */
    public static long positionAfter(long position, long servedTag, long bytes, long lowestTag, int members) {
        long nudge = servedTag < position ? Math.ceilDiv(bytes, 2L * members) : 0;
        return Math.max(position + nudge, Math.min(servedTag + bytes, lowestTag));
    }
}
