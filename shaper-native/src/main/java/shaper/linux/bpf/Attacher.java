package shaper.linux.bpf;

import java.io.IOException;
import shaper.core.rule.Direction;
import shaper.linux.link.Netlink;

/** A way to run a program on an interface's packets, ahead of everyone else's programs and filters. */
public interface Attacher {
    /** "tcx" or "clsact". */
    String name();

    /** Hooks on one interface must be closed in the reverse of the order in which they were made. */
    Hook attach(int ifindex, Direction side, int programFd) throws IOException;

    /** The best way that this kernel has. Throws if this process can't load the programs at all. */
    static Attacher probe(Netlink netlink, boolean forceClsact) throws IOException {
        try (Programs programs = new Programs()) {
            return !forceClsact && Tcx.isSupported(programs.divertFd(Direction.IN)) ? new Tcx() : new Clsact(netlink);
        }
    }
}
