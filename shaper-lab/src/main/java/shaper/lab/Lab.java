package shaper.lab;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * Owns some network namespaces, the processes in them and a scratch directory, and removes them all when it is closed
 * or the JVM is interrupted. It changes nothing in the machine's own network, and labs can run side by side.
 *
 * {@snippet :
 * try (Lab lab = new Lab()) {
 *     Pair link = lab.pair();
 *     link.near().startDaemon("eth0");
 *     link.near().shaper("set all --total 10mbit");
 *     double bitsPerSecond = link.iperf().run().bitsPerSecond();
 * }
 * }
 */
public final class Lab implements AutoCloseable {
    private static final AtomicInteger SERIAL = new AtomicInteger();

    private final Path directory;
    private final List<String> namespaces = new ArrayList<>();
    private final List<Job> jobs = new ArrayList<>();
    private final Thread onExit = new Thread(this::tearDown, "lab-tear-down");
    private boolean closed;

    public Lab() {
        try {
            // Readable by all, so that a test can drop its privileges.
            directory = Files.createTempDirectory(
                    "shaper-lab-", PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** Runs a program in a lab of its own, and returns its exit status. Ctrl-C ends it without a word. */
    public static int runProgram(ToIntFunction<Lab> program) {
        try (Lab lab = new Lab()) {
            try {
                return program.applyAsInt(lab);
            } catch (RuntimeException e) {
                // Ctrl-C reaches the commands too, and one of them may fail before the JVM starts to exit.
                Wait.sleep(Duration.ofMillis(300));
                if (!lab.isClosed()) {
                    System.err.println(e);
                }
                return 1;
            }
        }
    }

    /** Whether this process may make namespaces. */
    public static boolean isRoot() {
        return new UnixSystem().getUid() == 0;
    }

    /** The checkout that this class was built in. */
    public static Path checkout() {
        Path code = Path.of(URI.create(
                Lab.class.getProtectionDomain().getCodeSource().getLocation().toString()));
        for (Path folder = code; folder != null; folder = folder.getParent()) {
            if (Files.exists(folder.resolve("scripts/build"))) {
                return folder;
            }
        }
        throw new IllegalStateException(code + " is not inside a checkout of shaper");
    }

    /** The command that {@code scripts/build} leaves. */
    public static Path launcher() {
        return checkout().resolve("dist/bin/shaper");
    }

    /** A scratch directory, and the working directory of every command. */
    public Path directory() {
        return directory;
    }

    /** Writes a file in the scratch directory. */
    public Path write(String name, String text) {
        try {
            return Files.writeString(directory.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes a namespace with only its loopback up. */
    public synchronized Host host(String name) {
        String namespace =
                "shaper-lab-%d-%d-%s".formatted(ProcessHandle.current().pid(), SERIAL.incrementAndGet(), name);
        namespaces.add(namespace);
        run("ip", "netns", "add", namespace);
        Host host = new Host(this, namespace);
        // Without duplicate address detection, IPv6 works as soon as a link is up.
        host.sh("ip link set lo up; echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad");
        return host;
    }

    /** Joins two hosts with a veth pair, up and without addresses. */
    public void connect(Host one, String oneDev, Host other, String otherDev) {
        one.run(
                "ip",
                "link",
                "add",
                oneDev,
                "up",
                "type",
                "veth",
                "peer",
                "name",
                otherDev,
                "netns",
                other.namespace());
        other.run("ip", "link", "set", otherDev, "up");
    }

    /** Two hosts joined by their {@code eth0}, with the addresses that {@link Pair} names. */
    public Pair pair() {
        Host near = host("near");
        Host far = host("far");
        connect(near, Pair.DEV, far, Pair.DEV);
        return Pair.addressed(near, far);
    }

    /** A {@link #pair} with this round-trip time. The delay is added in user space: good for some tens of Mbit/s. */
    public Pair delayedPair(Duration roundTrip) {
        Host near = host("near");
        Host far = host("far");
        Host wire = host("wire");
        connect(near, Pair.DEV, wire, "near");
        connect(far, Pair.DEV, wire, "far");
        // The wire carries plain frames, so super-packets are cut on their way into its TAPs.
        wire.sh("ip tuntap add tap-near mode tap; ip tuntap add tap-far mode tap");
        wire.bridge("br-near", "near", "tap-near");
        wire.bridge("br-far", "far", "tap-far");
        Path hub = directory.resolve(wire.namespace());
        wire.startSh("sleep infinity | vde_switch --hub --tap tap-near --sock '" + hub + "'");
        Wait.until("the wire's hub listens", () -> Files.exists(hub.resolve("ctl")));
        wire.startSh(
                "sleep infinity | wirefilter -v '%s:tap://tap-far' -d %s".formatted(hub, roundTrip.toMillis() / 2.0));
        Pair pair = Pair.addressed(near, far);
        Wait.until(
                "the wire carries a ping",
                () -> near.ping(Pair.FAR_V4).count(1).run().received() == 1);
        return pair;
    }

    /** Runs a command outside the namespaces, and returns its output. It must succeed. */
    public String run(String... command) {
        return start(Map.of(), List.of(command)).await().orThrow().out();
    }

    /** Starts a command outside the namespaces, with these additions to its environment. */
    public synchronized Job start(Map<String, String> environment, List<String> command) {
        if (closed) {
            throw new IllegalStateException("the lab is closed");
        }
        jobs.removeIf(job -> !job.isAlive());
        Job job = new Job(command, environment, directory, directory.resolve(".job-" + SERIAL.incrementAndGet()));
        jobs.add(job);
        return job;
    }

    @Override
    public void close() {
        tearDown();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException _) {
            // The JVM is already exiting.
        }
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private synchronized void tearDown() {
        if (closed) {
            return;
        }
        boolean interrupted = Thread.interrupted();
        try {
            List.copyOf(jobs).reversed().forEach(Job::end);
            namespaces.forEach(this::removeNamespace);
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            closed = true;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void removeNamespace(String namespace) {
        // Processes that left their parent, such as a tmux server, would keep the namespace alive.
        start(Map.of(), List.of("ip", "netns", "pids", namespace))
                .await()
                .out()
                .lines()
                .forEach(pid -> ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroyForcibly));
        start(Map.of(), List.of("ip", "netns", "delete", namespace)).await();
    }
}
