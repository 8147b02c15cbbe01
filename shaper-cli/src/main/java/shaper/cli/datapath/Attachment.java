package shaper.cli.datapath;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import shaper.core.engine.EngineConfig;
import shaper.core.engine.FlowFilter;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.Direction;
import shaper.core.rule.Rule;
import shaper.linux.bpf.Hook;
import shaper.linux.bpf.Programs;
import shaper.linux.bpf.Ring;
import shaper.linux.ffi.Errno;
import shaper.linux.ffi.SparseMemory;
import shaper.linux.ffi.SystemCallException;
import shaper.linux.link.Link;
import shaper.linux.tap.Tap;

/** Everything that puts one existing interface's packets through the daemon. It starts with no rules. */
final class Attachment implements Closeable {
    private static final int ETHERNET_HEADER_BYTES = 14;
    private static final long MAX_SETTLE_NS = 2_000_000_000L;

    private record Side(Direction direction, Lane lane, PacketLoop loop) {}

    private final Kernel kernel;
    private final Link link;
    /** In the order of {@link Direction}. */
    private final List<Side> sides = new ArrayList<>();

    private final List<Hook> hooks = new ArrayList<>();
    /** What has been set up, latest first. */
    private final Deque<Closeable> undo = new ArrayDeque<>();

    private final KernelFilters filters;

    /** Leaves nothing behind if it fails. */
    Attachment(Kernel kernel, LoopPool loops, Link link, DatapathOptions options) throws IOException {
        this.kernel = kernel;
        this.link = link;
        try {
            Programs programs = new Programs();
            undo.push(programs::close);
            programs.serve(link);
            for (Direction direction : Direction.values()) {
                sides.add(openSide(direction, programs, loops.leastLoaded(), options));
            }
            for (Direction direction : Direction.values()) {
                undo.push(attach(link.index(), direction, programs.divertFd(direction)));
            }
            filters = new KernelFilters(
                    programs, sides.stream().map(side -> side.lane.ring()).toList());
        } catch (IOException | UncheckedIOException e) {
            IOException failure = new IOException("cannot attach to " + link.name() + ": " + e.getMessage(), e);
            try {
                undoAll();
            } catch (IOException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    private Side openSide(Direction direction, Programs programs, PacketLoop loop, DatapathOptions options)
            throws IOException {
        Tap tap = createTap(direction);
        undo.push(tap::close);
        undo.push(attach(tap.index(), Direction.IN, programs.returnFd(direction)));
        SparseMemory memory = new SparseMemory();
        undo.push(memory::close);
        int addedBytes = Ring.CARRIER_BYTES + (link.framing() == Link.Framing.ETHERNET ? 0 : ETHERNET_HEADER_BYTES);
        EngineConfig config =
                new EngineConfig(direction, addedBytes, options.maxFlows(), new SecureRandom().nextLong());
        Lane lane = new Lane(tap, programs.ring(direction, tap.index()), config, memory, options.offload());
        undo.push(lane::close);
        loop.add(lane);
        undo.push(() -> loop.remove(lane));
        return new Side(direction, lane, loop);
    }

    private Tap createTap(Direction direction) throws IOException {
        String name = Eligibility.tapName(link.index(), direction);
        String description = "shaper: " + link.name() + " " + direction.name().toLowerCase(Locale.ROOT);
        try {
            return Tap.create(kernel.netlink(), name, Ring.PACKETS, description);
        } catch (SystemCallException e) {
            if (e.errno() == Errno.EBUSY) {
                throw new IOException(name + " exists, so another daemon is shaping it; stop that one", e);
            }
            throw e;
        }
    }

    private Hook attach(int ifindex, Direction side, int programFd) throws IOException {
        Hook hook = kernel.attacher().attach(ifindex, side, programFd);
        hooks.add(hook);
        return hook;
    }

    /** Diverts these rules' traffic too. It must come before they are installed. */
    void widen(Collection<Rule> rules) throws IOException {
        filters.widen(rules);
    }

    /** Returns once the rules are in force in both directions. */
    void install(RuleIndex<RuleAccount> rules) {
        for (Side side : sides) {
            side.loop.execute(() -> side.lane.install(rules));
        }
    }

    /** Stops diverting for rules that are no longer installed, once their waiting packets have gone on. */
    void narrow(Collection<Rule> rules) {
        if (rules.isEmpty()) {
            return;
        }
        for (Side side : sides) {
            Patience.await(MAX_SETTLE_NS, () -> side.lane.isBroken() || side.loop.ask(side.lane.engine()::isSettled));
        }
        filters.narrow(rules);
    }

    /** A TAP that is down or gone would swallow traffic, and reading it doesn't tell. Any thread may call this. */
    void failOpenIfTapIsLost() throws IOException {
        for (Side side : sides) {
            if (!kernel.links().find(side.lane.tap().index()).map(Link::isUp).orElse(false)) {
                side.lane.markBroken();
            }
        }
    }

    boolean serves(Link present) {
        return present.index() == link.index() && present.name().equals(link.name());
    }

    /** False if someone has taken a TAP or a program away. */
    boolean isIntact() throws IOException {
        for (Hook hook : hooks) {
            if (!hook.isAttached()) {
                return false;
            }
        }
        return sides.stream().noneMatch(side -> side.lane.isBroken());
    }

    DirectionReport report(Direction direction) {
        Side side = sides.get(direction.ordinal());
        return new DirectionReport(
                side.lane.engine().counters(),
                side.lane.ring().bypassed(),
                side.lane.lostPackets() + tapDrops(side.lane.tap()),
                side.loop.busyFraction());
    }

    /** The ring itself overflows only with packets that the kernel cuts up after the divert program has counted them. */
    private long tapDrops(Tap tap) {
        try {
            return kernel.links().find(tap.index()).map(Link::sendDrops).orElse(0L);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Stream<DeviceFlow> flows(FlowFilter filter, int top) {
        return sides.stream()
                .flatMap(side -> side.lane.engine().busiestFlows(System.nanoTime(), filter, top).stream()
                        .map(flow -> new DeviceFlow(link.name(), side.direction, flow)));
    }

    /** Sends what is queued, hands the traffic back in order, and leaves the interface as it was. */
    @Override
    public void close() throws IOException {
        for (Side side : sides) {
            side.loop.execute(side.lane::release);
        }
        filters.release();
        undoAll();
    }

    private void undoAll() throws IOException {
        if (!undo.isEmpty()) {
            try (Closeable _ = this::undoAll) {
                undo.pop().close();
            }
        }
    }
}
