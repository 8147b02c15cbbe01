package shaper.bench.rig;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Sends 60-byte UDP frames as fast as one thread can, for a minute at most: one to each flow, and then at random. */
public final class Flood {
    static final String READY = "every flow has begun";

    private static final int PAYLOAD_BYTES = 18;
    private static final int FIRST_PORT = 1024;
    private static final Duration TIME_LIMIT = Duration.ofMinutes(1);

    private Flood() {}

    /** Takes the first guest, the number of guests, and the number of flows, which are spread evenly over them. */
    public static void main(String[] arguments) throws IOException {
        int firstGuest = Integer.parseInt(arguments[0]);
        InetAddress[] guests = IntStream.range(firstGuest, firstGuest + Integer.parseInt(arguments[1]))
                .mapToObj(guest -> InetAddress.ofLiteral(Guests.address(guest)))
                .toArray(InetAddress[]::new);
        int flows = Integer.parseInt(arguments[2]);
        ByteBuffer payload = ByteBuffer.allocateDirect(PAYLOAD_BYTES);
        SplittableRandom random = new SplittableRandom(1);
        long startNs = System.nanoTime();
        try (DatagramChannel socket = DatagramChannel.open(StandardProtocolFamily.INET)) {
            for (long sent = 0; System.nanoTime() - startNs < TIME_LIMIT.toNanos(); sent++) {
                if (sent == flows) {
                    System.out.println(READY);
                }
                int flow = sent < flows ? (int) sent : random.nextInt(flows);
                socket.send(
                        payload.clear(),
                        new InetSocketAddress(guests[flow % guests.length], FIRST_PORT + flow / guests.length));
            }
        }
    }
}
