package shaper.cli.command;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import shaper.cli.control.ControlClient;
import shaper.cli.control.Exchange;
import shaper.cli.control.Namespace;
import shaper.cli.control.Peer;
import shaper.cli.daemon.Understudy;
import shaper.cli.datapath.WarmUp;
import tools.jackson.databind.json.JsonMapper;

/**
 * Run by the build, once for each of the JVM's two start-up caches. It needs no privileges, and talks to a socket of its
 * own, never to a real daemon.
 *
 * <p>A JVM loads every class in its cache as it starts. So the small cache has only what the short commands need, and
 * the full one serves {@code daemon}, {@code apply} and {@code top}. A cache also keeps the profiles of the methods that
 * were compiled, which are then compiled far sooner.
 */
public final class Rehearsal {
    private static final int WARM_UPS = 2;
    private static final int RULES_IN_A_FILE = 5_000;
    private static final String SOCKET = "socket";
    private static final List<String> SHORT_COMMANDS = List.of(
            "set a --addr 192.0.2.0/24,2001:db8::1 --port 1-2 --proto tcp --total in=1.5mbit --per-host 9pkt/s",
            "set a --burst 1MB --police --priority high --charge ip --for 5min --json",
            "status",
            "status --json",
            "flows --top 5",
            "explain tcp 192.0.2.1:1 192.0.2.2:2",
            "export",
            "rm a",
            "--version");

    private final Path folder;

    private Rehearsal(Path folder) {
        this.folder = folder;
    }

    /** Takes {@code small} or {@code full}, and an empty folder to work in. */
    public static void main(String[] args) throws IOException {
        ControlClient.prepare();
        Rehearsal rehearsal = new Rehearsal(Path.of(args[1]));
        if (args[0].equals("full")) {
            rehearsal.everything();
        } else {
            rehearsal.shortCommands();
        }
        // Every command that is given no socket does this.
        Namespace.current().socket();
    }

    /** Against a socket that agrees to everything. */
    private void shortCommands() throws IOException {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(folder.resolve(SOCKET)));
            Thread.ofPlatform().daemon().start(() -> agree(server));
            runShortCommands();
        }
    }

    private void everything() throws IOException {
        for (int run = 0; run < WARM_UPS; run++) {
            WarmUp.run(/* offload= */ true, () -> true, Throwable::printStackTrace);
        }
        // Each start finds the rules of the last in the store, and changes them all.
        for (int start = 1; start <= 3; start++) {
            Path rules = Files.writeString(folder.resolve("rules"), rulesFile(start));
            try (Understudy _ = new Understudy(folder.resolve(SOCKET), folder.resolve("state"))) {
                run("apply", rules.toString());
                runShortCommands();
            }
        }
        run("daemon", "--help");
        // top needs a terminal, but much of its start is this.
        JsonMapper.shared().readTree("{}");
    }

    private static String rulesFile(int network) {
        StringBuilder file = new StringBuilder("dev = 'eth0'\n");
        for (int host = 0; host < RULES_IN_A_FILE; host++) {
            file.append("[rule.host%d]\naddr = \"10.%d.%d.%d\"\n".formatted(host, network, host >> 8, host & 0xff))
                    .append(host % 10 == 0 ? "port = [443]\nper-flow = '1mbit'\n" : "total = \"in=9mbit,out=2mbit\"\n");
        }
        return file.toString();
    }

    private void runShortCommands() throws IOException {
        for (String command : SHORT_COMMANDS) {
            run(command.split(" "));
        }
    }

    private void run(String... words) throws IOException {
        String[] all = Arrays.copyOf(words, words.length + 1);
        all[words.length] = "--socket=" + folder.resolve(SOCKET);
        if (Main.run(all) != 0) {
            throw new IOException("'shaper " + String.join(" ", words) + "' failed");
        }
    }

    private static void agree(ServerSocketChannel server) {
        while (true) {
            try (SocketChannel client = server.accept()) {
                Peer peer = new Peer(0, 0, Peer.Access.CHANGE);
                Exchange.serve(
                        Channels.newInputStream(client),
                        Channels.newOutputStream(client),
                        peer,
                        (_, _, reply) -> reply.out().println("done"));
            } catch (IOException _) {
                // The rehearsal is over.
                return;
            }
        }
    }
}
