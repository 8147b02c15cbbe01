package shaper.cli.datapath;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import shaper.linux.ffi.PollSet;
import shaper.linux.ffi.Scheduling;
import shaper.linux.ffi.Wakeup;

/**
 * A thread that serves some lanes and is the only writer of their engines. Other threads reach it by command. If it
 * dies, its lanes fail open at once.
 */
final class PacketLoop implements AutoCloseable {
    /** When idle. A busy loop beats at every turn. */
    private static final long HEARTBEAT_PERIOD_NS = 100_000_000;

    private static final long SECOND_NS = 1_000_000_000;
    private static final long UNHEALTHY_AFTER_NS = 2 * SECOND_NS;
    /** Callers take turns and wait for their answer, so this is never reached. */
    private static final int MAX_COMMANDS = 16;

    private final BlockingQueue<Runnable> commands = new ArrayBlockingQueue<>(MAX_COMMANDS);
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final Consumer<Throwable> onFatal;
    private final Wakeup wakeup;

    private boolean running = true;
    /** The lanes' descriptors in order, then the wake-up's. */
    private PollSet inputs;

    private long windowStartNs = System.nanoTime();
    private long windowIdleNs;

    private volatile Lane[] lanes = {};
    private volatile long lastTurnNs = windowStartNs;
    private volatile double busyFraction;

    PacketLoop(String name, Consumer<Throwable> onFatal) throws IOException {
        this.onFatal = onFatal;
        wakeup = new Wakeup();
        inputs = new PollSet(wakeup.fd());
        Thread.ofPlatform().name(name).daemon().start(this::run);
    }

    private void run() {
        try {
            Scheduling.favourThisThread();
            while (running) {
                turn();
            }
            ended.complete(true);
        } catch (Throwable fault) {
            for (Lane lane : lanes) {
                lane.ring().bypass();
            }
            ended.complete(true);
            onFatal.accept(fault);
        }
    }

    /** The duty cycle. It allocates nothing. */
    private void turn() throws IOException {
        Lane[] served = lanes;
        long nowNs = System.nanoTime();
        long nextNs = nowNs + (served.length == 0 ? SECOND_NS : HEARTBEAT_PERIOD_NS);
        for (int i = 0; i < served.length; i++) {
            nextNs = Math.min(nextNs, served[i].work(nowNs, inputs.isReady(i)));
            nowNs = System.nanoTime();
        }
        long waitNs = Math.max(nextNs, nowNs) - nowNs;
        if (waitNs > 0 && mayDoze(served, nowNs)) {
            LockSupport.parkNanos(waitNs);
            waitNs = 0;
        }
        inputs.await(waitNs);
        account(nowNs, System.nanoTime());

        if (inputs.isReady(served.length)) {
            takeCommands();
        }
        for (Lane lane : served) {
            if (lane.isBroken()) {
                drop(lane);
            }
        }
    }

    /**
     * Whether to sleep through arrivals, as a NIC holds back its interrupts. While gigabits queue, the next turn is at
     * most 0.2 ms away. Waking for each frame would triple the turns, and draw this thread onto its sender's processor.
     */
    private static boolean mayDoze(Lane[] served, long nowNs) {
        boolean isStreaming = false;
        for (Lane lane : served) {
            if (lane.isBehind()) {
                return false;
            }
            isStreaming |= lane.isStreamingFromQueue(nowNs);
        }
        return isStreaming;
    }

    private void takeCommands() {
        wakeup.clear();
        for (Runnable command = commands.poll(); command != null; command = commands.poll()) {
            command.run();
        }
    }

    private void account(long sleptAtNs, long wokeAtNs) {
        windowIdleNs += wokeAtNs - sleptAtNs;
        if (wokeAtNs - windowStartNs >= SECOND_NS) {
            busyFraction = 1 - (double) windowIdleNs / (wokeAtNs - windowStartNs);
            lastTurnNs = wokeAtNs;
            windowStartNs = wokeAtNs;
            windowIdleNs = 0;
        }
    }

    private void drop(Lane lane) {
        if (Arrays.asList(lanes).contains(lane)) {
            lane.ring().bypass();
            serve(Arrays.stream(lanes).filter(other -> other != lane));
        }
    }

    private void serve(Stream<Lane> served) {
        lanes = served.toArray(Lane[]::new);
        inputs = new PollSet(IntStream.concat(
                        Arrays.stream(lanes).mapToInt(lane -> lane.tap().fd()), IntStream.of(wakeup.fd()))
                .toArray());
    }

    /** Returns once the lane's heartbeat has begun. */
    void add(Lane lane) {
        execute(() -> {
            serve(Stream.concat(Arrays.stream(lanes), Stream.of(lane)));
            lane.work(System.nanoTime(), false);
        });
    }

    /** Returns once the loop will never touch the lane again. */
    void remove(Lane lane) {
        execute(() -> drop(lane));
    }

    /** Runs a command between two turns, and waits for it. A loop that has died runs nothing. */
    void execute(Runnable command) {
        ask(() -> {
            command.run();
            return true;
        });
    }

    /** As {@link #execute}. A loop that has died answers true, so that nobody waits for it. */
    boolean ask(BooleanSupplier question) {
        if (ended.isDone()) {
            return true;
        }
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        commands.add(() -> answer.complete(question.getAsBoolean()));
        wakeup.signal();
        return (Boolean) CompletableFuture.anyOf(answer, ended).join();
    }

    int laneCount() {
        return lanes.length;
    }

    long receivedPackets() {
        return Arrays.stream(lanes)
                .mapToLong(lane -> lane.engine().counters().received())
                .sum();
    }

    double busyFraction() {
        return busyFraction;
    }

    boolean isHealthy() {
        return !ended.isDone() && System.nanoTime() - lastTurnNs < SECOND_NS + UNHEALTHY_AFTER_NS;
    }

    @Override
    public void close() {
        execute(() -> running = false);
        ended.join();
        wakeup.close();
    }
}
