package shaper.core.packet;

/** The kinds of traffic that keep a link and its addresses alive. */
public enum LinkControl {
    ARP,
    /** IPv6 neighbour discovery, and the multicast listener reports that it depends on. */
    NEIGHBOUR_DISCOVERY,
    DHCP,
    /** Spanning tree, LACP, LLDP, 802.1X, and PPPoE's discovery and control. */
    LINK_PROTOCOL
}
