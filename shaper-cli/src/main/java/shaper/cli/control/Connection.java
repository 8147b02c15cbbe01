package shaper.cli.control;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.time.Duration;
import jnr.unixsocket.UnixSocketChannel;

/** One client's socket. Its own thread blocks on it, and another may cut it off. */
final class Connection implements AutoCloseable {
    static final Duration REQUEST_TIME = Duration.ofSeconds(10);
    static final Duration REPLY_TIME = Duration.ofSeconds(60);

    private final UnixSocketChannel channel;
    private final long openedNs = System.nanoTime();
    private volatile boolean answering;

    Connection(UnixSocketChannel channel) {
        this.channel = channel;
    }

    InputStream in() {
        return Channels.newInputStream(channel);
    }

    OutputStream out() {
        return Channels.newOutputStream(channel);
    }

    /** The whole request is in. */
    void startAnswering() {
        answering = true;
    }

    boolean isAnswering() {
        return answering;
    }

    void cutIfLate() {
        long ageNs = System.nanoTime() - openedNs;
        if (ageNs > REPLY_TIME.toNanos()) {
            cut(true);
        } else if (ageNs > REQUEST_TIME.toNanos()) {
            cut(false);
        }
    }

    /**
     * Wakes the blocked thread, which then closes the socket. Closing it from here would not wake it, and would free
     * the descriptor's number for another file while the thread still uses it.
     */
    synchronized void cut(boolean replyToo) {
        try {
            if (channel.isOpen()) {
                channel.shutdownInput();
                if (replyToo) {
                    channel.shutdownOutput();
                }
            }
        } catch (IOException _) {
            // The client has gone already.
        }
    }

    @Override
    public synchronized void close() throws IOException {
        channel.close();
    }
}
