package shaper.cli.datapath;

import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The packet loops, started as lanes need them. */
final class LoopPool implements AutoCloseable {
    /**
     * Half the processors, since the traffic's own senders and receivers need the rest. On a small machine that puts
     * both directions on one thread, where an acknowledgement needs no second wake-up.
     */
    private static final int MAX_LOOPS = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 8);

    private final List<PacketLoop> loops = new CopyOnWriteArrayList<>();
    private final Consumer<Throwable> onFatal;

    LoopPool(Consumer<Throwable> onFatal) {
        this.onFatal = onFatal;
    }

    PacketLoop leastLoaded() throws IOException {
        if (loops.size() < MAX_LOOPS && loops.stream().allMatch(loop -> loop.laneCount() > 0)) {
            loops.add(new PacketLoop("shaper-loop-" + loops.size(), onFatal));
        }
        return Collections.min(loops, Comparator.comparingInt(PacketLoop::laneCount));
    }

    /** Any thread may ask. */
    boolean isHealthy() {
        return loops.stream().allMatch(PacketLoop::isHealthy);
    }

    /** What the present lanes' engines have taken in, by segment. Any thread may ask. */
    long receivedPackets() {
        return loops.stream().mapToLong(PacketLoop::receivedPackets).sum();
    }

    @Override
    public void close() {
        loops.forEach(PacketLoop::close);
    }
}
