package shaper.bench.rig;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
 * The ceiling of the TAP path: shaper's own diversion of packets, with each one written straight back. It
 * runs until it is ended, and is cleared away with its namespace.
 */
public final class Relay {
    private static final String READY = "relaying";
    private static final int BUFFER_BYTES = 1 << 17;
    private static final long HEARTBEAT_NS = 50_000_000;

    private Relay() {}

    static void start(Host host, Direction... directions) {
        Stream<String> java = Jvm.DAEMON
                .command(
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Relay.class.getName())
                .stream();
        host.start(
                        Map.of(),
                        Stream.concat(java, Stream.of(directions).map(Direction::name))
                                .toList())
                .awaitOutput(READY);
    }

    /** Takes the directions to divert. */
    public static void main(String[] arguments) throws IOException {
        try (Netlink netlink = new Netlink();
                Programs programs = new Programs()) {
            Link link = new Links(netlink).find(Pair.DEV).orElseThrow();
            programs.serve(link);
            Attacher attacher = Attacher.probe(netlink, false);
            List<Side> sides = new ArrayList<>();
            for (String name : arguments) {
                Direction direction = Direction.valueOf(name);
                Tap tap = Tap.create(netlink, "relay" + name, Ring.PACKETS, "the benchmark's relay");
                sides.add(new Side(tap, programs.ring(direction, tap.index())));
                attacher.attach(tap.index(), Direction.IN, programs.returnFd(direction));
                attacher.attach(link.index(), direction, programs.divertFd(direction));
            }
            programs.filter(FilterId.LIVE).add(List.of(Match.ALL));
            Scheduling.favourThisThread();
            System.out.println(READY);
            relay(sides.toArray(Side[]::new));
        }
    }

    private static void relay(Side[] sides) throws IOException {
        long buffer = Arena.global().allocate(BUFFER_BYTES).address();
        PollSet inputs =
                new PollSet(Stream.of(sides).mapToInt(side -> side.tap.fd()).toArray());
        while (true) {
            for (int i = 0; i < sides.length; i++) {
                sides[i].ring.divertUntil(System.nanoTime() + 5 * HEARTBEAT_NS);
                sides[i].pass(buffer, inputs.isReady(i));
            }
            inputs.await(HEARTBEAT_NS);
        }
    }

    private record Side(Tap tap, Ring ring) {
        void pass(long buffer, boolean readable) {
            int backlog = ring.backlog();
            for (int left = Math.max(backlog, readable ? 1 : 0); left > 0; left--) {
                int length = tap.read(buffer, BUFFER_BYTES);
                if (length > 0) {
                    tap.write(buffer, length);
                }
            }
            ring.finish(backlog);
        }
    }
}
