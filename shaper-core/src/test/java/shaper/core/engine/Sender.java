package shaper.core.engine;

import static shaper.core.engine.SimulatedFrames.FULL_PAYLOAD_BYTES;
import static shaper.core.engine.SimulatedFrames.HEADER_BYTES;
import static shaper.core.engine.Simulation.SECOND;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import shaper.core.engine.SimulatedFrames.Delivery;

/** One source of simulated traffic, and the record of what arrived from it. */
final class Sender {
    final List<Delivery> deliveries = new ArrayList<>();

    private final Simulation simulation;
    private final int number;
    private final int address;
    private final int port;
    private final NavigableMap<Integer, Long> sentAtNs = new TreeMap<>();
    private final List<Long> delaysNs = new ArrayList<>();
    private Consumer<Delivery> onDelivery = _ -> {};
    private int payloadBytes = FULL_PAYLOAD_BYTES;
    private int fragments = 1;
    private boolean ecn;
    private boolean syn;
    private boolean randomPorts;
    private boolean randomHosts;
    private boolean timed;
    private boolean stopped;
    private boolean reordered;
    private int sequence;
    private int datagrams;
    private long offeredSegments;

    Sender(Simulation simulation, int number, String address, int port) {
        this.simulation = simulation;
        this.number = number;
        this.address =
                ByteBuffer.wrap(InetAddress.ofLiteral(address).getAddress()).getInt();
        this.port = port;
    }

    Sender frames(int bytes) {
        payloadBytes = bytes - HEADER_BYTES;
        return this;
    }

    Sender superPackets(int segments) {
        payloadBytes = segments * FULL_PAYLOAD_BYTES;
        return this;
    }

    /** Sends each packet as a datagram of this many full fragments. */
    Sender fragmented(int count) {
        fragments = count;
        return this;
    }

    Sender ecn() {
        ecn = true;
        return this;
    }

    Sender syns() {
        syn = true;
        return frames(60);
    }

    Sender randomPorts() {
        randomPorts = true;
        return this;
    }

    /** Forges the address's last 16 bits. */
    Sender randomHosts() {
        randomHosts = true;
        return this;
    }

    /** Records each packet's delay. */
    Sender timed() {
        timed = true;
        return this;
    }

    /** Sends at this rate of frame bytes, whatever happens to them. */
    Sender offering(double bytesPerSecond) {
        long frameBytes = (payloadBytes + (long) SimulatedFrames.segments(payloadBytes) * HEADER_BYTES) * fragments;
        return every((long) (frameBytes / bytesPerSecond * SECOND));
    }

    /** Sends at this interval on average, with jitter so that senders don't fall into step. */
    Sender every(long intervalNs) {
        simulation.after(simulation.random.nextLong(intervalNs), () -> {
            if (!stopped) {
                send(payloadBytes);
            }
        });
        simulation.after(intervalNs, () -> {
            if (!stopped) {
                every(intervalNs);
            }
        });
        return this;
    }

    /** Sends as TCP would over a path with this round trip. */
    Sender respondingOver(long roundTripNs) {
        onDelivery = new CongestionWindow(simulation, this, roundTripNs)::delivered;
        return this;
    }

    void stop() {
        stopped = true;
    }

    void send(int bytes) {
        int datagram = datagrams++;
        int from = randomHosts ? address ^ simulation.random.nextInt(1 << 16) : address;
        int fromPort = randomPorts ? 1024 + simulation.random.nextInt(64_000) : port;
        for (int i = 0; i < fragments; i++) {
            int index = i;
            var header = new SimulatedFrames.Header(number, from, fromPort, sequence, bytes, ecn, syn);
            if (timed) {
                sentAtNs.put(sequence, simulation.nowNs());
            }
            Delivery unhindered =
                    new Delivery(simulation.nowNs(), sequence, bytes, SimulatedFrames.segments(bytes), false);
            sequence += bytes;
            if (fragments == 1 && simulation.passesOnLease(header, unhindered)) {
                offeredSegments += unhindered.segments();
                receive(unhindered);
                return;
            }
            simulation.offer(offset -> {
                ByteBuffer buffer = simulation.engine.buffer();
                int length = SimulatedFrames.write(buffer, offset, header);
                if (fragments > 1) {
                    SimulatedFrames.makeFragment(buffer, offset, datagram, index, index == fragments - 1);
                }
                offeredSegments += unhindered.segments();
                return length;
            });
        }
    }

    int nextSequence() {
        return sequence;
    }

    void receive(Delivery delivery) {
        boolean oneFlow = !randomPorts && !randomHosts;
        reordered |= oneFlow
                && !deliveries.isEmpty()
                && delivery.sequence() - deliveries.getLast().sequence() <= 0;
        deliveries.add(delivery);
        if (timed) {
            delaysNs.add(
                    delivery.atNs() - sentAtNs.floorEntry(delivery.sequence()).getValue());
        }
        onDelivery.accept(delivery);
    }

    /** Frame bytes a second that arrived between these times. */
    double rate(long fromNs, long toNs) {
        return (double) between(fromNs, toNs).stream()
                        .mapToLong(Delivery::frameBytes)
                        .sum()
                * SECOND
                / (toNs - fromNs);
    }

    List<Delivery> between(long fromNs, long toNs) {
        return deliveries.stream()
                .filter(delivery -> delivery.atNs() >= fromNs && delivery.atNs() < toNs)
                .toList();
    }

    /** A quantile of the delays in the later half of the run. */
    long delayNs(double quantile) {
        List<Long> later = delaysNs.stream().skip(delaysNs.size() / 2).sorted().toList();
        return later.get((int) (quantile * (later.size() - 1)));
    }

    long offeredSegments() {
        return offeredSegments;
    }

    long deliveredSegments() {
        return deliveries.stream().mapToLong(Delivery::segments).sum();
    }

    boolean wasReordered() {
        return reordered;
    }
}
