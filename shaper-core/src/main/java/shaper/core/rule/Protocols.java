package shaper.core.rule;

/** IP protocol numbers. */
public final class Protocols {
    public static final int ICMP = 1;
    public static final int TCP = 6;
    public static final int UDP = 17;
    public static final int ICMPV6 = 58;

    private Protocols() {}

    public static boolean hasPorts(int protocol) {
        return protocol == TCP || protocol == UDP;
    }
}
