package shaper.bench.rig;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import shaper.core.rule.Direction;
import shaper.core.rule.Match;
import shaper.lab.Host;
import shaper.lab.Pair;
import shaper.linux.bpf.Attacher;
import shaper.linux.bpf.FilterId;
import shaper.linux.bpf.Programs;
import shaper.linux.bpf.Ring;
import shaper.linux.ffi.PollSet;
import shaper.linux.ffi.Scheduling;
import shaper.linux.link.Link;
import shaper.linux.link.Links;
import shaper.linux.link.Netlink;
import shaper.linux.tap.Tap;

/**
 * The ceiling of the TAP path: shaper's own diversion of outgoing packets, with each one written straight back. It
 * runs until it is ended, and is cleared away with its namespace.
 */
public final class Relay {
    private static final String READY = "relaying";
    private static final int BUFFER_BYTES = 1 << 17;
    private static final long HEARTBEAT_NS = 50_000_000;

    private Relay() {}

    static void start(Host host) {
        String classPath = System.getProperty("java.class.path");
        host.start(
                        Map.of(),
                        Jvm.DAEMON.command(
                                "--enable-native-access=ALL-UNNAMED", "-cp", classPath, Relay.class.getName()))
                .awaitOutput(READY);
    }

    public static void main(String[] arguments) throws IOException {
        try (Netlink netlink = new Netlink();
                Programs programs = new Programs();
                Tap tap = Tap.create(netlink, "relay", Ring.PACKETS, "the benchmark's relay")) {
            Link link = new Links(netlink).find(Pair.DEV).orElseThrow();
            programs.serve(link);
            Ring ring = programs.ring(Direction.OUT, tap.index());
            Attacher attacher = Attacher.probe(netlink, false);
            attacher.attach(tap.index(), Direction.IN, programs.returnFd(Direction.OUT));
            attacher.attach(link.index(), Direction.OUT, programs.divertFd(Direction.OUT));
            programs.filter(FilterId.LIVE).add(List.of(Match.ALL));
            Scheduling.favourThisThread();
            System.out.println(READY);
            relay(tap, ring);
        }
    }

    private static void relay(Tap tap, Ring ring) throws IOException {
        long buffer = Arena.global().allocate(BUFFER_BYTES).address();
        PollSet input = new PollSet(tap.fd());
        while (true) {
            ring.divertUntil(System.nanoTime() + 5 * HEARTBEAT_NS);
            input.await(HEARTBEAT_NS);
            int backlog = ring.backlog();
            for (int left = Math.max(backlog, 1); left > 0; left--) {
                int length = tap.read(buffer, BUFFER_BYTES);
                if (length > 0) {
                    tap.write(buffer, length);
                }
            }
            ring.finish(backlog);
        }
    }
}
