package shaper.lab.soak;

import java.io.IOException;
import java.io.InputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import shaper.lab.Wait;

/**
 * TCP and UDP traffic whose every byte is checked when it comes back. It exits at the first wrong byte or broken
 * connection, or when its time is up. Arguments: {@code SECONDS} to serve, or {@code SECONDS ADDRESS...} to send.
 */
final class EchoTraffic {
    static final int FIRST_PORT = 7000;
    static final int PORTS = 3;

    private static final int MAX_STREAM_BYTES = 2_000_000;
    /** Large enough to be sent in fragments. */
    private static final int MAX_DATAGRAM_BYTES = 4000;

    private static final int STALL_MS = 60_000;
    private static final LongAdder STREAM_BYTES = new LongAdder();
    private static final LongAdder DATAGRAMS = new LongAdder();

    private EchoTraffic() {}

    public static void main(String[] arguments) throws IOException {
        for (int offset = 0; offset < PORTS; offset++) {
            int port = FIRST_PORT + offset;
            if (arguments.length == 1) {
                serve(port);
            }
            for (int i = 1; i < arguments.length; i++) {
                InetAddress server = InetAddress.ofLiteral(arguments[i]);
                spawn(() -> sendStreams(server, port));
                spawn(() -> sendDatagrams(server, port));
            }
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(STREAM_BYTES + " " + DATAGRAMS)));
        Wait.sleep(Duration.ofSeconds(Long.parseLong(arguments[0])));
    }

    private static void serve(int port) throws IOException {
        DatagramSocket datagrams = new DatagramSocket(port);
        ServerSocket listener = new ServerSocket(port);
        spawn(() -> {
            while (true) {
                DatagramPacket packet = new DatagramPacket(new byte[MAX_DATAGRAM_BYTES], MAX_DATAGRAM_BYTES);
                datagrams.receive(packet);
                datagrams.send(packet);
            }
        });
        spawn(() -> {
            while (true) {
                Socket socket = listener.accept();
                spawn(() -> {
                    try (socket) {
                        return socket.getInputStream().transferTo(socket.getOutputStream());
                    }
                });
            }
        });
    }

    private static Void sendStreams(InetAddress server, int port) throws IOException {
        SplittableRandom random = new SplittableRandom();
        while (true) {
            byte[] sent = content(random.nextLong(), MAX_STREAM_BYTES);
            try (Socket socket = new Socket(server, port)) {
                socket.setSoTimeout(STALL_MS);
                spawn(() -> {
                    socket.getOutputStream().write(sent);
                    socket.shutdownOutput();
                    return sent;
                });
                InputStream echo = socket.getInputStream();
                check("TCP", sent, echo.readAllBytes());
            }
            STREAM_BYTES.add(sent.length);
        }
    }

    private static Void sendDatagrams(InetAddress server, int port) throws IOException {
        SplittableRandom random = new SplittableRandom();
        try (DatagramSocket socket = new DatagramSocket()) {
            socket.setSoTimeout(100);
            while (true) {
                byte[] sent = content(random.nextLong(), MAX_DATAGRAM_BYTES);
                socket.send(new DatagramPacket(sent, sent.length, server, port));
                DatagramPacket echo = new DatagramPacket(new byte[MAX_DATAGRAM_BYTES], MAX_DATAGRAM_BYTES);
                try {
                    socket.receive(echo);
                    // It may answer an earlier datagram, so it is checked against its own seed.
                    byte[] expected = content(ByteBuffer.wrap(echo.getData()).getLong(), MAX_DATAGRAM_BYTES);
                    check("UDP", expected, Arrays.copyOf(echo.getData(), echo.getLength()));
                    DATAGRAMS.increment();
                } catch (SocketTimeoutException _) {
                    // A limit may drop datagrams.
                }
                Wait.sleep(Duration.ofMillis(10));
            }
        }
    }

    /** Bytes that begin with their seed, which decides their length and all the rest. */
    private static byte[] content(long seed, int maxBytes) {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] bytes = new byte[random.nextInt(Long.BYTES, maxBytes)];
        random.nextBytes(bytes);
        return ByteBuffer.wrap(bytes).putLong(seed).array();
    }

    private static void check(String protocol, byte[] expected, byte[] actual) throws IOException {
        int at = Arrays.mismatch(expected, actual);
        if (at >= 0) {
            throw new IOException("%s: %d bytes came back as %d, first wrong at %d"
                    .formatted(protocol, expected.length, actual.length, at));
        }
    }

    private static void spawn(Callable<?> work) {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                work.call();
            } catch (Exception e) {
                System.err.println(e);
                System.exit(1);
            }
        });
    }
}
