package shaper.linux.link;

/**
 * A network interface, as it was when asked.
 *
 * @param kind the driver's name for a virtual interface, such as "veth"; empty for hardware
 * @param carriesMetadata whether it is a tunnel that takes its far end from each packet's metadata
 * @param sendDrops packets that it was given to send and dropped
 */
public record Link(
        int index, String name, Framing framing, String kind, boolean isUp, boolean carriesMetadata, long sendDrops) {

    /** What comes before the IP header. */
    public enum Framing {
        ETHERNET,
        /** Nothing, as on TUN, WireGuard, PPP and mobile modems. */
        BARE_IP,
        LOOPBACK,
        OTHER
    }
}
