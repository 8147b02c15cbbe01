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

/**
 * Run once by the build, so that the JVM's start-up cache holds the classes that the client verbs load. It talks to a
 * socket of its own that agrees to everything, never to a daemon.
 */
public final class Rehearsal {
    private static final List<String> COMMANDS = List.of(
            "set a --addr 192.0.2.0/24,2001:db8::1 --port 1-2 --proto tcp --total in=1.5mbit --per-host 9pkt/s",
            "set a --burst 1MB --police --priority high --charge ip --for 5min --json",
            "rm a",
            "status",
            "flows --top 5",
            "explain tcp 192.0.2.1:1 192.0.2.2:2",
            "apply RULES",
            "export",
            "set --help",
            "--version");

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("shaper");
        Path socket = folder.resolve("socket");
        Path rules =
                Files.writeString(folder.resolve("rules"), "[rule.a]\ndev = 'eth0'\nport = [1]\ntotal = '1mbit'\n");
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(socket));
            Thread.ofPlatform().daemon().start(() -> agree(server));
            for (String command : COMMANDS) {
                String[] words = Stream.of((command + " --socket=SOCKET").split(" "))
                        .map(word -> word.replace("SOCKET", socket.toString()).replace("RULES", rules.toString()))
                        .toArray(String[]::new);
                if (Main.run(words) != 0) {
                    throw new IOException("'shaper " + command + "' failed");
                }
            }
        } finally {
            for (Path file : List.of(socket, rules, folder)) {
                Files.deleteIfExists(file);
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
