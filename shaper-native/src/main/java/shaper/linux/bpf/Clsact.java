package shaper.linux.bpf;

import java.io.IOException;
import java.util.List;
import java.util.function.IntPredicate;
import shaper.core.rule.Direction;
import shaper.linux.ffi.Errno;
import shaper.linux.ffi.SystemCallException;
import shaper.linux.link.Netlink;
import shaper.linux.link.TrafficControl;
import shaper.linux.link.TrafficControl.Filter;

/**
 * Attaches as a filter of a clsact qdisc, for kernels before 6.6. Such a filter outlives a killed daemon, inert once its
 * heartbeat runs out. Its name records whether shaper made the qdisc, so that the next daemon knows what to remove.
 */
public final class Clsact implements Attacher {
    private static final int HANDLE = 0x5a9e;
    private static final Filter GUEST = new Filter(HANDLE, "shaper");
    private static final Filter QDISC_OWNER = new Filter(HANDLE, "shaper+qdisc");

    private final TrafficControl tc;

    public Clsact(Netlink netlink) {
        tc = new TrafficControl(netlink);
    }

    @Override
    public String name() {
        return TrafficControl.CLSACT;
    }

    @Override
    public Hook attach(int ifindex, Direction side, int programFd) throws IOException {
        String qdisc = tc.ingressQdiscs().get(ifindex);
        if (qdisc == null) {
            tc.addClsact(ifindex);
        } else if (!qdisc.equals(TrafficControl.CLSACT)) {
            throw new IOException("its ingress qdisc holds the place that shaper needs on kernels before 6.6;"
                    + " replace that with a clsact qdisc, which takes the same filters");
        }
        Filter filter = qdisc == null ? QDISC_OWNER : GUEST;
        try {
            tc.addFirstFilter(ifindex, side, filter, programFd);
        } catch (SystemCallException e) {
            removeQdiscIfOwned(ifindex, filter);
            if (e.errno() != Errno.EINVAL) {
                throw e;
            }
            // Behind that filter shaper would miss whatever it accepts, and it would see the rest twice.
            throw new IOException(
                    "another tc filter has pref 1, and shaper must run first; give that filter a higher pref", e);
        }
        return new FilterHook(ifindex, side, filter);
    }

    /** Removes what a killed daemon left on the interfaces whose indexes aren't in use by a living one. */
    public void removeLeftovers(IntPredicate inUse) throws IOException {
        for (int ifindex : tc.ingressQdiscs().keySet()) {
            if (inUse.test(ifindex)) {
                continue;
            }
            for (Filter filter : List.of(GUEST, QDISC_OWNER)) {
                for (Direction side : Direction.values()) {
                    new FilterHook(ifindex, side, filter).close();
                }
            }
        }
    }

    /** Removing the qdisc would remove everyone's filters, so it stays if another has come to use it. */
    private void removeQdiscIfOwned(int ifindex, Filter filter) throws IOException {
        if (filter.equals(QDISC_OWNER)
                && tc.filters(ifindex, Direction.IN).isEmpty()
                && tc.filters(ifindex, Direction.OUT).isEmpty()) {
            tc.removeClsact(ifindex);
        }
    }

    private final class FilterHook implements Hook {
        private final int ifindex;
        private final Direction side;
        private final Filter filter;

        FilterHook(int ifindex, Direction side, Filter filter) {
            this.ifindex = ifindex;
            this.side = side;
            this.filter = filter;
        }

        @Override
        public boolean isAttached() throws IOException {
            return tc.filters(ifindex, side).contains(filter);
        }

        @Override
        public void close() throws IOException {
            if (isAttached()) {
                tc.removeFirstFilter(ifindex, side, filter);
                removeQdiscIfOwned(ifindex, filter);
            }
        }
    }
}
