package shaper.lab;

/** Two hosts on one link. By habit the daemon runs on {@code near}, so a plain transfer is its {@code out}. */
public record Pair(Host near, Host far) {
    public static final String DEV = "eth0";
    public static final String NEAR_V4 = "192.0.2.1";
    public static final String FAR_V4 = "192.0.2.2";
    public static final String NEAR_V6 = "2001:db8::1";
    public static final String FAR_V6 = "2001:db8::2";

    static Pair addressed(Host near, Host far) {
        near.address(DEV, NEAR_V4 + "/24", NEAR_V6 + "/64");
        far.address(DEV, FAR_V4 + "/24", FAR_V6 + "/64");
        return new Pair(near, far);
    }

    /** Prepares a transfer from near to far over IPv4. */
    public Iperf iperf() {
        return near.iperf(far, FAR_V4);
    }

    /** Prepares a transfer from near to far over IPv6. */
    public Iperf iperf6() {
        return near.iperf(far, FAR_V6);
    }

    /** Prepares pings from near to far over IPv4. */
    public Ping ping() {
        return near.ping(FAR_V4);
    }
}
