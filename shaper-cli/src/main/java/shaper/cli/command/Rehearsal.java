package shaper.cli.command;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import shaper.cli.control.Exchange;
import shaper.cli.control.Peer;
import shaper.cli.daemon.Understudy;
import shaper.cli.datapath.WarmUp;

/**
 * Run by the build, once for each of the JVM's two start-up caches, so that they hold the classes that the commands and
 * the daemon load. It needs no privileges, and talks to a socket of its own, never to a real daemon.
 */
public final class Rehearsal {
    private static final int WARM_UPS = 2;
    private static final String SOCKET = "socket";
    private static final List<String> COMMANDS = List.of(
            "set a --addr 192.0.2.0/24,2001:db8::1 --port 1-2 --proto tcp --total in=1.5mbit --per-host 9pkt/s",
            "set a --burst 1MB --police --priority high --charge ip --for 5min --json",
            "status",
            "status --json",
            "rm a",
            "flows --top 5",
            "explain tcp 192.0.2.1:1 192.0.2.2:2",
            "apply RULES",
            "export",
            "set --help",
            "--version");

    private Rehearsal() {}

    /** Takes {@code client} or {@code daemon}, and an empty folder to work in. */
    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[1]);
        if (args[0].equals("daemon")) {
            rehearseDaemon(folder);
        } else {
            rehearseClient(folder);
        }
    }

    /** Against a socket that agrees to everything, since every class in this cache adds to each command's time. */
    private static void rehearseClient(Path folder) throws IOException {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(folder.resolve(SOCKET)));
            Thread.ofPlatform().daemon().start(() -> agree(server));
            runCommands(folder);
        }
    }

    private static void rehearseDaemon(Path folder) throws IOException {
        // The cache also keeps the profiles of what was compiled, and a daemon compiles those methods far sooner.
        for (int run = 0; run < WARM_UPS; run++) {
            WarmUp.run(/* offload= */ true, () -> true, Throwable::printStackTrace);
        }
        // The second finds the rules of the first in the store.
        for (int start = 0; start < 2; start++) {
            try (Understudy _ = new Understudy(folder.resolve(SOCKET), folder.resolve("state"))) {
                runCommands(folder);
            }
        }
        Main.run("daemon", "--help");
    }

    private static void runCommands(Path folder) throws IOException {
        Path rules =
                Files.writeString(folder.resolve("rules"), "[rule.a]\ndev = 'eth0'\nport = [1]\ntotal = '1mbit'\n");
        for (String command : COMMANDS) {
            String[] words = Stream.concat(
                            Stream.of(command.split(" ")).map(word -> word.replace("RULES", rules.toString())),
                            Stream.of("--socket=" + folder.resolve(SOCKET)))
                    .toArray(String[]::new);
            if (Main.run(words) != 0) {
                throw new IOException("'shaper " + command + "' failed");
            }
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
