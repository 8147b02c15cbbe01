package shaper.bench.section;

import static shaper.bench.rig.Contender.DEFAULT_HTB;
import static shaper.bench.rig.Contender.SHAPER;
import static shaper.bench.rig.Contender.TBF;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import shaper.bench.report.Metric;
import shaper.bench.report.Numbers;
import shaper.bench.report.Plot;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.Contender;
import shaper.bench.rig.Testbed;
import shaper.lab.Echoes;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;

/** The delay that four CUBIC streams cause to ping, and to themselves, under one limit. */
final class DelaySection implements Section {
    private static final Metric PING = Metric.of("Median ping, ms", TBF.label(), DEFAULT_HTB.label());
    private static final Metric TAIL = Metric.of("95th percentile of ping, ms");
    private static final Metric OWN = Metric.of("The streams' own round trip, ms");
    private static final Metric RATE = Metric.of("The streams' share of the limit, %");

    private static final long SLOW = 10_000_000;
    private static final long FAST = 100_000_000;
    private static final Duration RAMP = Duration.ofMillis(800);
    private static final Duration PING_INTERVAL = Duration.ofMillis(20);

    @Override
    public void measureRound(Effort effort, Samples samples) {
        for (long rate : effort.pick(List.of(SLOW, FAST), List.of(FAST))) {
            for (Contender contender : List.of(SHAPER, TBF, DEFAULT_HTB)) {
                measure(contender, rate, effort.trial(), samples);
            }
        }
    }

    private static void measure(Contender contender, long rate, Duration time, Samples samples) {
        try (Testbed bed = new Testbed()) {
            bed.limit(contender, rate);
            int seconds = (int) time.toSeconds() + 1;
            Running<Transfer> streams =
                    bed.link().iperf().largeBlocks().streams(4).seconds(seconds).start();
            Wait.sleep(RAMP);
            Echoes pings = bed.link()
                    .ping()
                    .every(PING_INTERVAL)
                    .count((int) time.dividedBy(PING_INTERVAL) * 3 / 4)
                    .run();
            Transfer transfer = streams.await();
            String work = Numbers.rate(rate);
            samples.add(PING, work, contender.label(), pings.medianMs());
            samples.add(TAIL, work, contender.label(), pings.percentileMs(95));
            samples.add(OWN, work, contender.label(), meanRoundTripMs(transfer));
            samples.add(RATE, work, contender.label(), 100 * transfer.bitsPerSecond() / rate);
        }
    }

    /** The sender's smoothed round-trip time, which on this link is all queue. */
    private static double meanRoundTripMs(Transfer transfer) {
        return transfer.clientReport()
                .required("intervals")
                .valueStream()
                .flatMap(interval -> interval.required("streams").valueStream())
                .filter(stream -> stream.required("start").asDouble() >= RAMP.toMillis() / 1e3)
                .mapToDouble(stream -> stream.required("rtt").asDouble() / 1e3)
                .average()
                .orElseThrow();
    }

    @Override
    public List<Target> targets(Samples samples) {
        String fast = Numbers.rate(FAST);
        List<Target> targets = new ArrayList<>();
        for (String work : samples.works(PING)) {
            double lead = 1
                    / Math.max(samples.ratio(PING, work, TBF.label()), samples.ratio(PING, work, DEFAULT_HTB.label()));
            targets.add(Target.atMost(
                    "Ping beside four streams at " + work, samples.ours(PING, work), work.equals(fast) ? 1 : 2, " ms"));
            targets.add(Target.atLeast("The same under the better of tbf and default htb", lead, 5, " × shaper's"));
        }
        targets.add(Target.atMost("The streams' own delay at " + fast, samples.ours(OWN, fast), 15, " ms"));
        return targets;
    }

    @Override
    public List<Plot> plots() {
        return List.of(new Plot("delay", "Median ping beside four streams, ms (lower is better)", PING, 0.01));
    }
}
