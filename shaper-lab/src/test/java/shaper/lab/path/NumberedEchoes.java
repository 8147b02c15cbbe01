package shaper.lab.path;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Running;

/** Numbered datagrams, sent across a link and back in close bursts until the result is asked for. */
record NumberedEchoes(long received, long lost, long reordered) {
    static final int PORT = 5201;

    private static final int BURST = 16;
    private static final long PAUSE_NS = 1_000_000;
    private static final long LINGER_NS = 500_000_000;
    private static final long TIME_LIMIT_NS = 120_000_000_000L;

    static Running<NumberedEchoes> start(Lab lab, Pair link) {
        link.far().startJava(NumberedEchoes.class).awaitOutput("echoing");
        Job sender = link.near().startJava(NumberedEchoes.class, "stop");
        sender.awaitOutput("sending");
        return () -> {
            lab.write("stop", "");
            String[] counts = sender.await().orThrow().out().split("\\s+", -1);
            return new NumberedEchoes(Long.parseLong(counts[1]), Long.parseLong(counts[2]), Long.parseLong(counts[3]));
        };
    }

    /** Echoes, or sends until the file that it is given exists. */
    public static void main(String[] arguments) throws IOException {
        InetSocketAddress far = new InetSocketAddress(Pair.FAR_V4, PORT);
        try (DatagramChannel socket = DatagramChannel.open()) {
            if (arguments.length == 0) {
                echo(socket.bind(far));
            } else {
                socket.connect(far).configureBlocking(false);
                send(socket, Path.of(arguments[0]));
            }
        }
    }

    private static void echo(DatagramChannel socket) throws IOException {
        System.out.println("echoing");
        ByteBuffer number = ByteBuffer.allocateDirect(Long.BYTES);
        while (true) {
            SocketAddress sender = socket.receive(number.clear());
            socket.send(number.flip(), sender);
        }
    }

    private static void send(DatagramChannel socket, Path stop) throws IOException {
        System.out.println("sending");
        ByteBuffer number = ByteBuffer.allocateDirect(Long.BYTES);
        long sent = 0;
        long received = 0;
        long reordered = 0;
        long highest = -1;
        long startNs = System.nanoTime();
        for (long sentAtNs = startNs; System.nanoTime() - sentAtNs < LINGER_NS; LockSupport.parkNanos(PAUSE_NS)) {
            if (!Files.exists(stop) && sentAtNs - startNs < TIME_LIMIT_NS) {
                for (int i = 0; i < BURST; i++) {
                    sent += socket.write(number.clear().putLong(0, sent)) / Long.BYTES;
                }
                sentAtNs = System.nanoTime();
            }
            for (; socket.read(number.clear()) > 0; received++) {
                reordered += number.getLong(0) < highest ? 1 : 0;
                highest = Math.max(highest, number.getLong(0));
            }
        }
        System.out.println(received + " " + (sent - received) + " " + reordered);
    }
}
