package shaper.linux.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import shaper.core.rule.Direction;

/** The few qdisc and filter requests that shaper makes. Interfaces are given by index. */
public final class TrafficControl {
    public static final String CLSACT = "clsact";
    /** The preference that runs first. */
    public static final int FIRST_PREFERENCE = 1;

    private static final int RTM_NEWQDISC = 36;
    private static final int RTM_DELQDISC = 37;
    private static final int RTM_GETQDISC = 38;
    private static final int RTM_NEWTFILTER = 44;
    private static final int RTM_DELTFILTER = 45;
    private static final int RTM_GETTFILTER = 46;
    private static final int TCMSG_BYTES = 20;
    private static final int INDEX_OFFSET = 4;
    private static final int HANDLE_OFFSET = 8;
    private static final int PARENT_OFFSET = 12;
    private static final int TC_H_ROOT = 0xffffffff;
    private static final int TC_H_CLSACT = 0xfffffff1;
    private static final int CLSACT_HANDLE = 0xffff0000;
    private static final int INGRESS_PARENT = 0xfffffff2;
    private static final int EGRESS_PARENT = 0xfffffff3;
    private static final int TCA_KIND = 1;
    private static final int TCA_OPTIONS = 2;
    private static final int TCA_BPF_FD = 6;
    private static final int TCA_BPF_NAME = 7;
    private static final int TCA_BPF_FLAGS = 8;
    private static final int TCA_BPF_FLAG_ACT_DIRECT = 1;
    private static final int ETH_P_ALL_BIG_ENDIAN = 0x0300;
    private static final int FIRST_FOR_ALL_PROTOCOLS = FIRST_PREFERENCE << 16 | ETH_P_ALL_BIG_ENDIAN;
    private static final int CREATE = Request.NLM_F_CREATE | Request.NLM_F_EXCL;

    /** A filter of an ingress or clsact qdisc. Only BPF filters have a name. */
    public record Filter(int handle, String name) {}

    private final Netlink netlink;

    public TrafficControl(Netlink netlink) {
        this.netlink = netlink;
    }

    /** Makes an interface hand each packet straight to its driver. */
    public void setNoQueue(int index) throws IOException {
        netlink.send(
                new Request(RTM_NEWQDISC, CREATE, index, 0, TC_H_ROOT, 0).put(TCA_KIND, "noqueue"), "set up a TAP");
    }

    /** By interface, the kind of qdisc in the one slot that "ingress" and "clsact" share. */
    public Map<Integer, String> ingressQdiscs() throws IOException {
        Map<Integer, String> kinds = new HashMap<>();
        for (ByteBuffer qdisc :
                netlink.send(new Request(RTM_GETQDISC, Request.NLM_F_DUMP, 0, 0, 0, 0), "list qdiscs")) {
            if (qdisc.getInt(PARENT_OFFSET) == TC_H_CLSACT) {
                kinds.put(qdisc.getInt(INDEX_OFFSET), new Attributes(qdisc, TCMSG_BYTES).string(TCA_KIND));
            }
        }
        return kinds;
    }

    public void addClsact(int index) throws IOException {
        netlink.send(clsact(RTM_NEWQDISC, CREATE, index), "add a clsact qdisc");
    }

    /** Takes everyone's filters with it. */
    public void removeClsact(int index) throws IOException {
        netlink.send(clsact(RTM_DELQDISC, 0, index), "remove a clsact qdisc");
    }

    /** Empty if the interface or its qdisc is gone. */
    public List<Filter> filters(int index, Direction side) throws IOException {
        Request request = new Request(RTM_GETTFILTER, Request.NLM_F_DUMP, index, 0, parent(side), 0);
        return netlink.send(request, "list tc filters").stream()
                .map(TrafficControl::parseFilter)
                .toList();
    }

    public void addFirstFilter(int index, Direction side, Filter filter, int programFd) throws IOException {
        Request request = filter(RTM_NEWTFILTER, CREATE, index, side, filter)
                .nest(
                        TCA_OPTIONS,
                        options -> options.put(TCA_BPF_FD, programFd)
                                .put(TCA_BPF_NAME, filter.name())
                                .put(TCA_BPF_FLAGS, TCA_BPF_FLAG_ACT_DIRECT));
        netlink.send(request, "add a tc filter");
    }

    public void removeFirstFilter(int index, Direction side, Filter filter) throws IOException {
        netlink.send(filter(RTM_DELTFILTER, 0, index, side, filter), "remove a tc filter");
    }

    private static Request clsact(int type, int flags, int index) {
        return new Request(type, flags, index, CLSACT_HANDLE, TC_H_CLSACT, 0).put(TCA_KIND, CLSACT);
    }

    private static Request filter(int type, int flags, int index, Direction side, Filter filter) {
        return new Request(type, flags, index, filter.handle(), parent(side), FIRST_FOR_ALL_PROTOCOLS)
                .put(TCA_KIND, "bpf");
    }

    private static Filter parseFilter(ByteBuffer message) {
        Attributes attributes = new Attributes(message, TCMSG_BYTES);
        boolean isBpf = attributes.string(TCA_KIND).equals("bpf");
        return new Filter(
                message.getInt(HANDLE_OFFSET),
                isBpf ? attributes.nested(TCA_OPTIONS).string(TCA_BPF_NAME) : "");
    }

    private static int parent(Direction side) {
        return side == Direction.IN ? INGRESS_PARENT : EGRESS_PARENT;
    }
}
