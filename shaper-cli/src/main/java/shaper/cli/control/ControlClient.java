package shaper.cli.control;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import shaper.cli.value.Text;

/** Asks the daemon, through the JDK's own channel: loading a native library would double a command's time. */
public record ControlClient(Path socket) {
    /** How long {@code set} and {@code apply} wait for a daemon that may be starting. */
    private static final Duration START_PATIENCE = Duration.ofSeconds(5);

    private static final Duration RETRY_GAP = Duration.ofMillis(25);
    private static final Duration REPLY_PATIENCE = Duration.ofSeconds(30);
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int DAEMONS_LISTED = 5;

    /** Has another thread set up the JDK's sockets, which is a tenth of a short command's time. */
    public static void prepare() {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                SocketChannel.open(StandardProtocolFamily.UNIX).close();
            } catch (IOException _) {
                // The call will report it.
            }
        });
    }

    public Response call(Request request) throws IOException {
        boolean patient = request.verb() == Verb.SET || request.verb() == Verb.APPLY;
        long giveUpNs = System.nanoTime() + (patient ? START_PATIENCE.toNanos() : 0);
        while (true) {
            try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
                Thread timer = Thread.ofPlatform().daemon().start(() -> closeLater(channel));
                try {
                    if (connect(channel, giveUpNs)) {
                        return exchange(channel, request);
                    }
                } finally {
                    timer.interrupt();
                }
            } catch (ClosedChannelException e) {
                throw lost(request, "did not answer in " + REPLY_PATIENCE.toSeconds() + " s and may be stopped", e);
            }
            LockSupport.parkNanos(RETRY_GAP.toNanos());
        }
    }

    /** Whether a process listens there. It never waits, even for one that is stopped. */
    static boolean isListening(Path socket) {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            channel.configureBlocking(false);
            channel.connect(UnixDomainSocketAddress.of(socket));
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private boolean connect(SocketChannel channel, long giveUpNs) throws IOException {
        try {
            return channel.connect(UnixDomainSocketAddress.of(socket));
        } catch (SocketException e) {
            if (System.nanoTime() - giveUpNs < 0) {
                return false;
            }
            List<String> others = Namespace.runningDaemons();
            throw new IOException(
                    "no daemon answers at " + socket + " (" + e.getMessage() + "); start one with 'shaper daemon'"
                            + " or 'systemctl start shaper'"
                            + (others.isEmpty() ? "" : "; running now: " + Text.some(others, DAEMONS_LISTED)),
                    e);
        }
    }

    private Response exchange(SocketChannel channel, Request request) throws IOException {
        try {
            request.writeTo(
                    new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES)));
        } catch (IOException _) {
            // The daemon refuses some requests without reading them. Its reason is waiting to be read.
        }
        try {
            return Response.read(
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel), BUFFER_BYTES)));
        } catch (Response.Refusal | ProtocolException | ClosedChannelException e) {
            throw e;
        } catch (IOException e) {
            throw lost(request, "hung up before it had answered", e);
        }
    }

    private IOException lost(Request request, String how, IOException cause) {
        return new IOException(
                "the daemon at " + socket + " " + how + "; see its log"
                        + (request.verb().changesRules()
                                ? ", and 'shaper status' for whether the change was made"
                                : ""),
                cause);
    }

    private static void closeLater(SocketChannel channel) {
        try {
            Thread.sleep(REPLY_PATIENCE);
            channel.close();
        } catch (InterruptedException | IOException _) {
            // The call has ended by itself.
        }
    }
}
