package shaper.bench.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import shaper.lab.Iperf;
import shaper.lab.Job;
import shaper.lab.Pair;
import shaper.lab.Wait;

/** A transfer's packets as the receiver's kernel stamped them. Times run from the first packet of data. */
public record Arrivals(List<Packet> packets) {
    private static final int FULL_FRAME_BYTES = 1514;
    private static final int TCP_FRAME_HEADER_BYTES = 66;
    private static final int SMALLEST_DATA_BYTES = 1000;
    private static final int PCAP_FILE_HEADER_BYTES = 24;
    private static final long FILLS_BLOCKS_BITS_PER_SECOND = 10_000_000_000L;
    private static final double WINDOW_SECONDS = 0.1;

    public record Packet(double seconds, int frameBytes) {}

    /** Runs a transfer from the near end under some limit, and records at least this much of it. */
    public static Arrivals capture(Testbed bed, Iperf transfer, long bitsPerSecond, Duration time) {
        Path file = bed.lab().directory().resolve("arrivals.pcap");
        // Waking tcpdump for each packet would slow a fast transfer, and a slow one never fills a block.
        String delivery = bitsPerSecond < FILLS_BLOCKS_BITS_PER_SECOND ? "--immediate-mode" : "";
        Job tcpdump = bed.link()
                .far()
                .startSh("exec tcpdump -i %s -s 64 -B 32768 -Z root %s --nano -w '%s' ip src %s"
                        .formatted(Pair.DEV, delivery, file, Pair.NEAR_V4));
        tcpdump.awaitOutput("listening");
        // The transfer is not awaited: behind a slow limit and a deep queue, iperf3 takes long to say goodbye.
        transfer.seconds((int) time.toSeconds() + 2).start();
        Wait.sleep(time.plusMillis(250));
        String summary = tcpdump.stop().err();
        if (!summary.contains("\n0 packets dropped by kernel")) {
            throw new IllegalStateException("tcpdump missed packets: " + summary);
        }
        try {
            return parse(ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads a pcap file with stamps in nanoseconds. */
    static Arrivals parse(ByteBuffer pcap) {
        List<Packet> packets = new ArrayList<>();
        long firstNs = 0;
        pcap.position(PCAP_FILE_HEADER_BYTES);
        while (pcap.hasRemaining()) {
            long stampNs = Integer.toUnsignedLong(pcap.getInt()) * 1_000_000_000L + pcap.getInt();
            int capturedBytes = pcap.getInt();
            int length = pcap.getInt();
            pcap.position(pcap.position() + capturedBytes);
            if (packets.isEmpty()) {
                firstNs = stampNs;
            }
            if (!packets.isEmpty() || length >= SMALLEST_DATA_BYTES) {
                packets.add(new Packet((stampNs - firstNs) / 1e9, frameBytes(length)));
            }
        }
        return new Arrivals(packets);
    }

    /** A super-packet stands for segments that each have their own headers. */
    private static int frameBytes(int length) {
        int segments = Math.ceilDiv(length - TCP_FRAME_HEADER_BYTES, FULL_FRAME_BYTES - TCP_FRAME_HEADER_BYTES);
        return length + Math.max(segments - 1, 0) * TCP_FRAME_HEADER_BYTES;
    }

    /**
     * The rate from the first packet of an interval to its last. Those two count half each, since some shapers wait
     * before a packet and others after it.
     */
    public double bitsPerSecond(double fromSeconds, double toSeconds) {
        List<Packet> within = between(fromSeconds, toSeconds);
        if (within.size() < 2) {
            throw new IllegalStateException("no traffic arrived from " + fromSeconds + " to " + toSeconds + " s");
        }
        double bytes =
                sum(within) - (within.getFirst().frameBytes() + within.getLast().frameBytes()) / 2.0;
        return Byte.SIZE
                * bytes
                / (within.getLast().seconds() - within.getFirst().seconds());
    }

    /** All that arrived in an interval. */
    public double bits(double fromSeconds, double toSeconds) {
        return Byte.SIZE * sum(between(fromSeconds, toSeconds));
    }

    /** How far the 100 ms windows of an interval are from a rate, on average, as a share of it. */
    public double meanWindowError(double fromSeconds, double toSeconds, long bitsPerSecond) {
        return IntStream.range(0, (int) Math.round((toSeconds - fromSeconds) / WINDOW_SECONDS))
                .mapToDouble(window -> fromSeconds + window * WINDOW_SECONDS)
                .map(start -> Math.abs(bits(start, start + WINDOW_SECONDS) / WINDOW_SECONDS / bitsPerSecond - 1))
                .average()
                .orElseThrow();
    }

    private List<Packet> between(double fromSeconds, double toSeconds) {
        return packets.stream()
                .filter(packet -> packet.seconds() >= fromSeconds && packet.seconds() < toSeconds)
                .toList();
    }

    private static double sum(List<Packet> packets) {
        return packets.stream().mapToLong(Packet::frameBytes).sum();
    }
}
