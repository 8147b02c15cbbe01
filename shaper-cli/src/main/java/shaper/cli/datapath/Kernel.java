package shaper.cli.datapath;

import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;
import shaper.core.rule.Direction;
import shaper.linux.bpf.Attacher;
import shaper.linux.bpf.Clsact;
import shaper.linux.ffi.Errno;
import shaper.linux.ffi.SystemCallException;
import shaper.linux.link.Link;
import shaper.linux.link.Links;
import shaper.linux.link.Netlink;
import shaper.linux.tap.Tap;

/** This network namespace, once it is known to have all that the packet path needs. */
record Kernel(Netlink netlink, Links links, Attacher attacher) implements AutoCloseable {
    private static final String ATTACH_VARIABLE = "SHAPER_ATTACH";

    /** Also removes what a killed daemon left behind. */
    static Kernel open() throws IOException {
        Netlink netlink = new Netlink();
        try {
            Kernel kernel = new Kernel(netlink, new Links(netlink), probeBpf(netlink));
            checkTun();
            Set<String> names = kernel.links.all().stream().map(Link::name).collect(Collectors.toSet());
            new Clsact(netlink).removeLeftovers(index -> names.contains(Eligibility.tapName(index, Direction.IN)));
            return kernel;
        } catch (IOException e) {
            netlink.close();
            throw e;
        }
    }

    private static Attacher probeBpf(Netlink netlink) throws IOException {
        String wanted = System.getenv().getOrDefault(ATTACH_VARIABLE, "");
        if (!Set.of("", "tcx", "clsact").contains(wanted)) {
            throw new IOException(ATTACH_VARIABLE + " must be tcx or clsact; unset it to let shaper choose");
        }
        try {
            Attacher attacher = Attacher.probe(netlink, wanted.equals("clsact"));
            if (!wanted.isEmpty() && !wanted.equals(attacher.name())) {
                throw new IOException("this kernel has no tcx; unset " + ATTACH_VARIABLE);
            }
            return attacher;
        } catch (SystemCallException e) {
            String cure = e.errno() == Errno.EPERM || e.errno() == Errno.EACCES
                    ? "run the daemon as root, or with CAP_NET_ADMIN, CAP_BPF and CAP_PERFMON"
                    : "shaper needs Linux 5.15 or later, built with BPF";
            throw new IOException(e.getMessage() + "; " + cure, e);
        }
    }

    private static void checkTun() throws IOException {
        try {
            Tap.checkAvailable();
        } catch (SystemCallException e) {
            throw new IOException(e.getMessage() + "; run 'modprobe tun', or in a container pass that device in", e);
        }
    }

    @Override
    public void close() {
        netlink.close();
    }
}
