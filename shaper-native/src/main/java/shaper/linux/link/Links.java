package shaper.linux.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import shaper.linux.ffi.Errno;

/** Finds and configures network interfaces. */
public final class Links {
    public static final int IFNAMSIZ = 16;

    private static final int RTM_GETLINK = 18;
    private static final int RTM_SETLINK = 19;
    private static final int IFINFOMSG_BYTES = 16;
    private static final int TYPE_OFFSET = 2;
    private static final int INDEX_OFFSET = 4;
    private static final int FLAGS_OFFSET = 8;
    private static final int TX_DROPPED_OFFSET = 56;
    private static final int IFLA_IFNAME = 3;
    private static final int IFLA_TXQLEN = 13;
    private static final int IFLA_LINKINFO = 18;
    private static final int IFLA_IFALIAS = 20;
    private static final int IFLA_STATS64 = 23;
    private static final int IFLA_AF_SPEC = 26;
    private static final int IFLA_INFO_KIND = 1;
    private static final int IFLA_INFO_DATA = 2;
    private static final int IFLA_VXLAN_COLLECT_METADATA = 25;
    private static final int IFLA_GENEVE_COLLECT_METADATA = 6;
    private static final int IFLA_GRE_COLLECT_METADATA = 18;
    private static final int AF_INET6 = 10;
    private static final int IFLA_INET6_ADDR_GEN_MODE = 8;
    private static final byte IN6_ADDR_GEN_MODE_NONE = 1;
    private static final int IFF_UP = 1;
    private static final int IFF_NOARP = 0x80;
    private static final int IFF_MULTICAST = 0x1000;
    private static final int ARPHRD_ETHER = 1;
    private static final int ARPHRD_PPP = 512;
    private static final int ARPHRD_RAWIP = 519;
    private static final int ARPHRD_LOOPBACK = 772;
    private static final int ARPHRD_NONE = 0xfffe;

    private final Netlink netlink;

    public Links(Netlink netlink) {
        this.netlink = netlink;
    }

    public List<Link> all() throws IOException {
        return netlink.send(new Request(RTM_GETLINK, Request.NLM_F_DUMP, 0, 0, 0), "list interfaces").stream()
                .map(Links::parse)
                .toList();
    }

    /** The kernel also answers to an interface's alternative names, so the result's name may differ. */
    public Optional<Link> find(String name) throws IOException {
        if (name.isEmpty() || name.getBytes(UTF_8).length >= IFNAMSIZ) {
            return Optional.empty();
        }
        return find(new Request(RTM_GETLINK, 0, 0, 0, 0).put(IFLA_IFNAME, name));
    }

    public Optional<Link> find(int index) throws IOException {
        return find(new Request(RTM_GETLINK, 0, index, 0, 0));
    }

    /** Brings up an interface that is only a conduit: it gets no address, and has no reason to speak. */
    public void bringUpSilent(Link link, int queuePackets, String description) throws IOException {
        String action = "bring up " + link.name();
        Request noIpv6Address = new Request(RTM_SETLINK, 0, link.index(), 0, 0)
                .nest(
                        IFLA_AF_SPEC,
                        families -> families.nest(
                                AF_INET6, ipv6 -> ipv6.put(IFLA_INET6_ADDR_GEN_MODE, IN6_ADDR_GEN_MODE_NONE)));
        netlink.sendUnless(Errno.EAFNOSUPPORT, noIpv6Address, action);
        netlink.send(
                new Request(RTM_SETLINK, 0, link.index(), IFF_UP | IFF_NOARP, IFF_UP | IFF_NOARP | IFF_MULTICAST)
                        .put(IFLA_TXQLEN, queuePackets)
                        .put(IFLA_IFALIAS, description),
                action);
    }

    private Optional<Link> find(Request request) throws IOException {
        return netlink.sendUnless(Errno.ENODEV, request, "look up an interface").stream()
                .findFirst()
                .map(Links::parse);
    }

    private static Link parse(ByteBuffer message) {
        Attributes attributes = new Attributes(message, IFINFOMSG_BYTES);
        Attributes info = attributes.nested(IFLA_LINKINFO);
        String kind = info.string(IFLA_INFO_KIND);
        return new Link(
                message.getInt(INDEX_OFFSET),
                attributes.string(IFLA_IFNAME),
                framing(message.getChar(TYPE_OFFSET)),
                kind,
                (message.getInt(FLAGS_OFFSET) & IFF_UP) != 0,
                carriesMetadata(kind, info.nested(IFLA_INFO_DATA)),
                attributes
                        .find(IFLA_STATS64)
                        .map(statistics -> statistics.getLong(TX_DROPPED_OFFSET))
                        .orElse(0L));
    }

    private static Link.Framing framing(int type) {
        return switch (type) {
            case ARPHRD_ETHER -> Link.Framing.ETHERNET;
            case ARPHRD_NONE, ARPHRD_PPP, ARPHRD_RAWIP -> Link.Framing.BARE_IP;
            case ARPHRD_LOOPBACK -> Link.Framing.LOOPBACK;
            default -> Link.Framing.OTHER;
        };
    }

    private static boolean carriesMetadata(String kind, Attributes data) {
        return switch (kind) {
            case "vxlan" ->
                data.find(IFLA_VXLAN_COLLECT_METADATA).map(on -> on.get(0) != 0).orElse(false);
            case "geneve" -> data.find(IFLA_GENEVE_COLLECT_METADATA).isPresent();
            case "gretap", "ip6gretap", "erspan", "ip6erspan" ->
                data.find(IFLA_GRE_COLLECT_METADATA).isPresent();
            case "bareudp" -> true;
            default -> false;
        };
    }
}
