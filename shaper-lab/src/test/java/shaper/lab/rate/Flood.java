package shaper.lab.rate;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;
import shaper.lab.Host;
import shaper.lab.Job;

/** Sends, for a fixed time, packets that take no notice of loss, spread over a range of ports. */
public record Flood(Kind kind, int packetsPerSecond, int payloadBytes, int ports) {
    static final int FIRST_PORT = 10_000;
    static final int MANY_PORTS = 50_000;
    public static final int FLAT_OUT = 10_000_000;

    public enum Kind {
        UDP,
        SYN
    }

    public static Flood udp(int packetsPerSecond, int payloadBytes, int ports) {
        return new Flood(Kind.UDP, packetsPerSecond, payloadBytes, ports);
    }

    static Flood syn(int packetsPerSecond) {
        return new Flood(Kind.SYN, packetsPerSecond, 0, MANY_PORTS);
    }

    /** Returns once packets flow. */
    public Job start(Host from, String to, int seconds) {
        Job job = from.startJava(Flood.class, kind, packetsPerSecond, payloadBytes, ports, to, seconds);
        job.awaitOutput("sending");
        return job;
    }

    public static void main(String[] words) throws IOException {
        new Flood(
                        Kind.valueOf(words[0]),
                        Integer.parseInt(words[1]),
                        Integer.parseInt(words[2]),
                        Integer.parseInt(words[3]))
                .send(InetAddress.ofLiteral(words[4]), Integer.parseInt(words[5]));
    }

    private void send(InetAddress to, int seconds) throws IOException {
        ByteBuffer payload = ByteBuffer.allocateDirect(payloadBytes);
        try (DatagramChannel datagrams = DatagramChannel.open()) {
            System.out.println("sending");
            long startNs = System.nanoTime();
            for (long sent = 0; System.nanoTime() - startNs < seconds * 1e9; sent++) {
                LockSupport.parkNanos(startNs + sent * 1_000_000_000L / packetsPerSecond - System.nanoTime());
                InetSocketAddress target = new InetSocketAddress(to, FIRST_PORT + (int) (sent * 7919 % ports));
                if (kind == Kind.UDP) {
                    datagrams.send(payload.clear(), target);
                } else {
                    sendSyn(target);
                }
            }
        }
    }

    private static void sendSyn(InetSocketAddress target) throws IOException {
        try (SocketChannel socket = SocketChannel.open()) {
            socket.configureBlocking(false);
            socket.connect(target);
        }
    }
}
