package shaper.lab;

import java.time.Duration;

/** A series of pings. By default: 100 of them, 20 ms apart. */
public final class Ping {
    private static final Duration SLACK = Duration.ofSeconds(30);

    private final Host from;
    private final String address;
    private int count = 100;
    private Duration interval = Duration.ofMillis(20);

    Ping(Host from, String address) {
        this.from = from;
        this.address = address;
    }

    public Ping count(int count) {
        this.count = count;
        return this;
    }

    /** Under 10 ms, ping itself slows down while replies are missing. */
    public Ping every(Duration interval) {
        this.interval = interval;
        return this;
    }

    public Echoes run() {
        return start().await();
    }

    public Running<Echoes> start() {
        Job job = launch(count);
        return () -> echoes(job);
    }

    /** Pings until the result is asked for, whatever the count. */
    public Running<Echoes> startOpenEnded() {
        Job job = launch(Integer.MAX_VALUE);
        job.awaitOutput("PING");
        return () -> {
            job.signal("INT");
            return echoes(job);
        };
    }

    private Job launch(int pings) {
        String seconds = "%d.%09d".formatted(interval.toSeconds(), interval.toNanosPart());
        return from.start("ping", "-n", "-D", "-W", "1", "-c", "" + pings, "-i", seconds, address);
    }

    private Echoes echoes(Job job) {
        Result result = job.await(interval.multipliedBy(3L * count).plus(SLACK));
        // Status 1 only means that replies were missing.
        return Echoes.parse((result.status() == 1 ? result : result.orThrow()).out(), interval);
    }
}
