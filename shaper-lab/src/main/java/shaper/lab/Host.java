package shaper.lab;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One network namespace of a {@link Lab}. Every command here runs inside it. */
public final class Host {
    private final Lab lab;
    private final String namespace;

    Host(Lab lab, String namespace) {
        this.lab = lab;
        this.namespace = namespace;
    }

    /** The name that {@code ip netns} knows. */
    public String namespace() {
        return namespace;
    }

    /** Gives an interface addresses, such as {@code 192.0.2.3/24}. */
    public void address(String dev, String... prefixes) {
        for (String prefix : prefixes) {
            sh("ip address add " + prefix + " dev " + dev + (prefix.contains(":") ? " nodad" : ""));
        }
    }

    /** Makes a bridge of these ports, and sets them all up. */
    public void bridge(String name, String... ports) {
        run("ip", "link", "add", name, "up", "type", "bridge", "mcast_snooping", "0");
        for (String port : ports) {
            run("ip", "link", "set", port, "master", name, "up");
        }
    }

    /** Sets one of this namespace's own settings, such as {@code net.ipv4.ip_forward}. */
    public void sysctl(String key, Object value) {
        if (!key.startsWith("net.")) {
            throw new IllegalArgumentException(key + " belongs to the whole machine");
        }
        run("sysctl", "-w", key + "=" + value);
    }

    /** Runs a command that must succeed, and returns its output. */
    public String run(String... command) {
        return start(command).await().orThrow().out();
    }

    /** Runs shell lines that must all succeed, and returns their output. */
    public String sh(String script) {
        return startSh(script).await().orThrow().out();
    }

    public Job startSh(String script) {
        return start("sh", "-ec", script);
    }

    public Job start(String... command) {
        return start(Map.of(), List.of(command));
    }

    /** Starts a command with these additions to its environment. The job's pid is the command's own. */
    public Job start(Map<String, String> environment, List<String> command) {
        return lab.start(environment, join(List.of("ip", "netns", "exec", namespace), command));
    }

    /** Starts a class's {@code main} on this JVM's class path. */
    public Job startJava(Class<?> main, Object... arguments) {
        List<String> java = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
        return start(
                Map.of(), join(java, Stream.of(arguments).map(String::valueOf).toList()));
    }

    /** Starts {@code shaper daemon} with these arguments, and returns once it answers. */
    public Job startDaemon(String... arguments) {
        return startDaemon(Map.of(), arguments);
    }

    public Job startDaemon(Map<String, String> environment, String... arguments) {
        return awaitDaemon(start(environment, join(List.of(Lab.launcher().toString(), "daemon"), List.of(arguments))));
    }

    /** Waits until a daemon that was started in some other way answers. */
    public static Job awaitDaemon(Job daemon) {
        daemon.awaitOutput("ready on ");
        return daemon;
    }

    /** Runs {@code shaper} with a line of arguments, split at spaces. It must succeed. */
    public Result shaper(String line) {
        return tryShaper(line.split(" +")).orThrow();
    }

    /** Runs {@code shaper} with exactly these arguments, whatever comes of it. */
    public Result tryShaper(String... arguments) {
        return start(Map.of(), join(List.of(Lab.launcher().toString()), List.of(arguments)))
                .await();
    }

    /** What {@code shaper status --json} prints. */
    public JsonNode status() {
        return shaper("status --json").json();
    }

    /** One rule's entry in the status. */
    public JsonNode rule(String name) {
        return shaper("status --json " + name).json().required("rules").required(0);
    }

    /** Prepares a transfer from this host to a server on another, at one of its addresses. */
    public Iperf iperf(Host server, String address) {
        return new Iperf(this, server, address);
    }

    public Ping ping(String address) {
        return new Ping(this, address);
    }

    /** Waits until something here listens on a TCP port. */
    public void awaitListener(int port) {
        Wait.until(
                "port " + port + " listens",
                () -> !run("ss", "-Hltn", "sport = :" + port).isBlank());
    }

    private static List<String> join(List<String> head, List<String> tail) {
        return Stream.concat(head.stream(), tail.stream()).toList();
    }
}
