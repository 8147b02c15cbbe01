package shaper.bench.section;

import static shaper.bench.rig.Contender.DEFAULT_HTB;
import static shaper.bench.rig.Contender.SHAPER;
import static shaper.bench.rig.Contender.TBF;
import static shaper.bench.rig.Contender.TUNED_HTB;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import shaper.bench.report.Metric;
import shaper.bench.report.Numbers;
import shaper.bench.report.Plot;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.Arrivals;
import shaper.bench.rig.Contender;
import shaper.bench.rig.Testbed;
import shaper.lab.Iperf;

/** How close each shaper holds a saturating sender to its limit. */
final class AccuracySection implements Section {
    private static final Metric ERROR = Metric.of("Rate against the limit, %");
    private static final Metric WINDOWS = Metric.of("Mean error of 100 ms windows, %");
    private static final Metric START = Metric.of("First second against the limit, %");
    private static final Metric WARM = Metric.of("Rate against the limit once the JVM is warm, %");

    private static final long MEGA = 1_000_000;
    private static final long GIGA = 1000 * MEGA;
    private static final List<Long> RATES = List.of(64_000L, MEGA, 10 * MEGA, 100 * MEGA, GIGA, 10 * GIGA, 20 * GIGA);
    private static final List<Long> QUICK_RATES = List.of(GIGA, 20 * GIGA);

    /** Below this, TCP's own timeouts leave gaps, and a window holds too few packets to judge. */
    private static final long LOWEST_TCP_RATE = 10 * MEGA;

    private static final Duration FIRST_BURST = Duration.ofMillis(400);

    @Override
    public void measureRound(Effort effort, Samples samples) {
        for (long rate : effort.pick(RATES, QUICK_RATES)) {
            for (Contender contender : effort.pick(
                    List.of(SHAPER, TBF, DEFAULT_HTB, TUNED_HTB), List.of(SHAPER, DEFAULT_HTB, TUNED_HTB))) {
                measure(contender, rate, Duration.ofMillis(effort.pick(2000, 1400)), samples);
            }
        }
    }

    private static void measure(Contender contender, long rate, Duration time, Samples samples) {
        try (Testbed bed = new Testbed()) {
            bed.limit(contender, rate);
            Iperf transfer = rate < LOWEST_TCP_RATE
                    ? bed.link().iperf().udp(2.0 * rate)
                    : bed.link().iperf().largeBlocks();
            boolean strainsNewJvm = contender == SHAPER && rate > GIGA;
            Duration warmEnd = contender.warmUp().plusSeconds(1);
            Arrivals arrivals = Arrivals.capture(bed, transfer, rate, strainsNewJvm ? warmEnd : time);
            double from = seconds(FIRST_BURST);
            double to = seconds(time);
            String work = Numbers.rate(rate);
            samples.add(ERROR, work, contender.label(), 100 * (arrivals.bitsPerSecond(from, to) / rate - 1));
            if (rate >= LOWEST_TCP_RATE) {
                samples.add(WINDOWS, work, contender.label(), 100 * arrivals.meanWindowError(from, to, rate));
            }
            if (rate == GIGA) {
                samples.add(START, work, contender.label(), 100 * (arrivals.bits(0, 1) / rate - 1));
            }
            if (strainsNewJvm) {
                double warm = arrivals.bitsPerSecond(seconds(contender.warmUp()), seconds(warmEnd));
                samples.add(WARM, work, contender.label(), 100 * (warm / rate - 1));
            }
        }
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1e3;
    }

    @Override
    public List<Target> targets(Samples samples) {
        return List.of(
                worst(samples, ERROR, "Error of the rate", 0.25),
                worst(samples, WINDOWS, "Mean error of 100 ms windows", 1),
                Target.atMost(
                        "Error of a new daemon's first second at 1 Gbit/s",
                        Math.abs(samples.ours(START, Numbers.rate(GIGA))),
                        2,
                        "%"));
    }

    private static Target worst(Samples samples, Metric metric, String what, double bound) {
        ToDoubleFunction<String> size = work -> Math.abs(samples.ours(metric, work));
        String work = Collections.max(samples.works(metric), Comparator.comparingDouble(size));
        return Target.atMost(what + ", at its worst (" + work + ")", size.applyAsDouble(work), bound, "%");
    }

    @Override
    public List<Plot> plots() {
        return List.of(
                new Plot("accuracy", "Error of the rate, % (lower is better; drawn down to 0.001)", ERROR, 0.001));
    }
}
