package shaper.lab.rate;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import shaper.lab.Job;
import shaper.lab.Pair;

/**
 * One flow of numbered datagrams that hovers at a limit of 200 Mbit/s: far enough under it to earn a lease, then a surge
 * that overruns its bucket, over and over.
 */
record Surges(long received, long reordered) {
    static final String LIMIT = "200mbit";

    private static final int PORT = 5201;
    private static final int PAYLOAD_BYTES = 500;
    private static final int SURGES = 150;
    private static final int CALM_PACKETS = 300;
    private static final long CALM_GAP_NS = 80_000;
    private static final int MAX_SURGE_PACKETS = 400;
    private static final int FIRST_PATIENCE_MS = 30_000;
    private static final int LINGER_MS = 1000;

    static Surges send(Pair link) {
        Job receiver = link.far().startJava(Surges.class, "receive");
        receiver.awaitOutput("listening");
        link.near().startJava(Surges.class, "send").await().orThrow();
        String[] counts = receiver.await().orThrow().out().split("\\s+", -1);
        return new Surges(Long.parseLong(counts[1]), Long.parseLong(counts[2]));
    }

    public static void main(String[] arguments) throws IOException {
        InetSocketAddress far = new InetSocketAddress(Pair.FAR_V4, PORT);
        ByteBuffer payload = ByteBuffer.allocate(PAYLOAD_BYTES);
        DatagramPacket datagram = new DatagramPacket(payload.array(), PAYLOAD_BYTES, far);
        boolean sends = arguments[0].equals("send");
        try (DatagramSocket socket = sends ? new DatagramSocket() : new DatagramSocket(far)) {
            if (sends) {
                send(socket, datagram, payload);
            } else {
                receive(socket, datagram, payload);
            }
        }
    }

    private static void send(DatagramSocket socket, DatagramPacket datagram, ByteBuffer payload) throws IOException {
        Random random = new Random(1);
        long number = 0;
        for (int surge = 0; surge < SURGES; surge++) {
            long startNs = System.nanoTime();
            int packets = CALM_PACKETS + random.nextInt(MAX_SURGE_PACKETS);
            for (int i = 0; i < packets; i++) {
                LockSupport.parkNanos(startNs + Math.min(i, CALM_PACKETS) * CALM_GAP_NS - System.nanoTime());
                payload.putLong(0, number++);
                socket.send(datagram);
            }
        }
    }

    private static void receive(DatagramSocket socket, DatagramPacket datagram, ByteBuffer payload) throws IOException {
        socket.setReceiveBufferSize(4 << 20);
        socket.setSoTimeout(FIRST_PATIENCE_MS);
        System.out.println("listening");
        long received = 0;
        long reordered = 0;
        try {
            for (long highest = -1; ; received++) {
                socket.receive(datagram);
                socket.setSoTimeout(LINGER_MS);
                reordered += payload.getLong(0) < highest ? 1 : 0;
                highest = Math.max(highest, payload.getLong(0));
            }
        } catch (SocketTimeoutException _) {
            System.out.println(received + " " + reordered);
        }
    }
}
