package shaper.cli.control;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import jnr.unixsocket.Credentials;
import jnr.unixsocket.UnixServerSocketChannel;
import jnr.unixsocket.UnixSocketAddress;
import jnr.unixsocket.UnixSocketChannel;
import jnr.unixsocket.UnixSocketOptions;
import shaper.cli.value.Text;
import shaper.linux.ffi.Users;

/**
 * Listens on the control socket, and gives each connection a thread. Anyone may connect, so that a refusal can say why;
 * the peer's credentials decide the rest. Those who may change rules have seats of their own, which no other user can
 * take. When the seats are full, the client that has been slowest to send its request loses its own.
 */
public final class ControlServer implements Closeable {
    /** For those who may change rules, and as many again for everyone else. */
    static final int SEATS = 128;

    private static final int BACKLOG = 1024;
    private static final int MAX_PATH_BYTES = 106;
    private static final int FILE_TYPE_MASK = 0xF000;
    private static final int SOCKET_TYPE = 0xC000;
    private static final Duration ACCEPT_PAUSE = Duration.ofMillis(100);

    private final Path socket;
    private final UnixServerSocketChannel listener;
    private final Consumer<Throwable> onFault;
    private final int ownUid = Users.effectiveUid();
    private final Set<Connection> changers = new LinkedHashSet<>();
    private final Set<Connection> others = new LinkedHashSet<>();

    /** Binds the socket. Clients wait in its backlog until {@link #start}. */
    public ControlServer(Path socket, Consumer<Throwable> onFault) throws IOException {
        this.socket = socket;
        this.onFault = onFault;
        if (socket.toString().getBytes(StandardCharsets.UTF_8).length > MAX_PATH_BYTES) {
            throw new IOException("a socket's path may have " + MAX_PATH_BYTES + " bytes; give a shorter --socket");
        }
        removeStaleSocket();
        // jnr would otherwise unpack its native stub into the temporary folder, which may be mounted noexec.
        System.getProperties().putIfAbsent("jffi.boot.library.path", stubFolder());
        listener = UnixServerSocketChannel.open();
        try {
            listener.socket().bind(new UnixSocketAddress(socket.toFile()), BACKLOG);
            Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw-rw-"));
        } catch (IOException e) {
            listener.close();
            throw new IOException("cannot listen on " + socket + " (" + Text.reason(e) + "); give another --socket", e);
        }
    }

    public void start(Exchange.Handler handler) {
        Thread.ofPlatform().daemon().name("control").start(() -> {
            while (listener.isOpen()) {
                accept(handler);
            }
        });
    }

    /** Cuts off the clients that have had their time. Call it about once a second. */
    public synchronized void cutLateClients() {
        changers.forEach(Connection::cutIfLate);
        others.forEach(Connection::cutIfLate);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(socket);
        listener.close();
    }

    private void removeStaleSocket() throws IOException {
        if (!Files.exists(socket, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        int mode = (Integer) Files.getAttribute(socket, "unix:mode", LinkOption.NOFOLLOW_LINKS);
        if ((mode & FILE_TYPE_MASK) != SOCKET_TYPE) {
            throw new IOException(socket + " exists and is not a socket; give another --socket");
        }
        if (ControlClient.isListening(socket)) {
            throw new IOException("another daemon already listens on " + socket + "; give another --socket");
        }
        Files.delete(socket);
    }

    /** The build unpacks the stub beside the jar. A class from the start-up cache knows only where that was built. */
    private static String stubFolder() {
        return Path.of(System.getProperty("java.class.path"))
                .resolveSibling("jni")
                .toString();
    }

    private void accept(Exchange.Handler handler) {
        try {
            UnixSocketChannel channel = listener.accept();
            Connection connection = new Connection(channel);
            Credentials credentials = channel.getOption(UnixSocketOptions.SO_PEERCRED);
            boolean mayChange = credentials.getUid() == 0 || credentials.getUid() == ownUid;
            Set<Connection> seats = mayChange ? changers : others;
            if (!takeSeat(seats, connection)) {
                try (connection) {
                    new Reply(connection.out())
                            .end(Frame.FAILED, "the daemon is answering " + SEATS + " other commands; try again");
                } catch (IOException _) {
                    // It didn't wait to be told.
                }
                return;
            }
            Thread.ofPlatform().daemon().name("client").start(() -> {
                serve(connection, peer(credentials, mayChange), handler);
                leaveSeat(seats, connection);
            });
        } catch (IOException _) {
            // Closed, or out of descriptors until some client leaves.
            LockSupport.parkNanos(ACCEPT_PAUSE.toNanos());
        }
    }

    private static Peer peer(Credentials credentials, boolean mayChange) {
        Peer.Access access = Peer.Access.CHANGE;
        if (!mayChange) {
            boolean reader = Users.isInGroup(credentials.getUid(), credentials.getGid(), Peer.READERS_GROUP);
            access = reader ? Peer.Access.READ : Peer.Access.NONE;
        }
        return new Peer(credentials.getUid(), credentials.getPid(), access);
    }

    private void serve(Connection connection, Peer peer, Exchange.Handler handler) {
        try (connection) {
            Exchange.serve(connection.in(), connection.out(), peer, (request, from, reply) -> {
                connection.startAnswering();
                handler.handle(request, from, reply);
            });
        } catch (IOException _) {
            // The client left before its reply, which is its own affair.
        } catch (RuntimeException e) {
            onFault.accept(e);
        }
    }

    /** A client that is cut off keeps its seat until its thread has ended, so there are never many more threads. */
    private synchronized boolean takeSeat(Set<Connection> seats, Connection newcomer) {
        List<Connection> slow =
                seats.stream().filter(seated -> !seated.isAnswering()).toList();
        int excess = seats.size() + 1 - SEATS;
        if (excess > Math.min(slow.size(), SEATS)) {
            return false;
        }
        slow.subList(0, Math.max(0, excess)).forEach(seated -> seated.cut(true));
        return seats.add(newcomer);
    }

    private synchronized void leaveSeat(Set<Connection> seats, Connection connection) {
        seats.remove(connection);
    }
}
