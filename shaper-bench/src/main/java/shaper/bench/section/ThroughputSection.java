package shaper.bench.section;

import static shaper.bench.rig.Contender.BARE;
import static shaper.bench.rig.Contender.RELAY;
import static shaper.bench.rig.Contender.SHAPER;
import static shaper.bench.rig.Contender.TUNED_HTB;

import java.util.List;
import shaper.bench.report.Metric;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.Contender;
import shaper.bench.rig.Guests;
import shaper.bench.rig.Testbed;

/** What one CUBIC stream reaches when no limit holds it back. */
final class ThroughputSection implements Section {
    private static final Metric RATE = Metric.of("One stream, Gbit/s", BARE.label(), RELAY.label(), TUNED_HTB.label());

    private static final String MATCHED = "Under a limit of 200 Gbit/s";
    private static final String UNMATCHED = "Matching none of 100,000 rules";
    private static final long FAR_ABOVE = 200_000_000_000L;

    @Override
    public void measureRound(Effort effort, Samples samples) {
        for (Contender contender : List.of(SHAPER, BARE, RELAY, TUNED_HTB)) {
            try (Testbed bed = new Testbed()) {
                bed.limit(contender, FAR_ABOVE);
                samples.add(RATE, MATCHED, contender.label(), gigabitsPerSecond(bed, effort));
            }
        }
        try (Testbed bed = new Testbed()) {
            samples.add(RATE, UNMATCHED, BARE.label(), gigabitsPerSecond(bed, effort));
            bed.startDaemon();
            bed.apply(Guests.rules(100_000));
            samples.add(RATE, UNMATCHED, SHAPER.label(), gigabitsPerSecond(bed, effort));
        }
    }

    private static double gigabitsPerSecond(Testbed bed, Effort effort) {
        return bed.link()
                        .iperf()
                        .seconds((int) effort.trial().toSeconds() + 1)
                        .run()
                        .bitsPerSecond()
                / 1e9;
    }

    @Override
    public List<Target> targets(Samples samples) {
        return List.of(
                Target.atLeast(
                        "One stream that matches none of 100,000 rules",
                        samples.ratio(RATE, UNMATCHED, BARE.label()),
                        0.95,
                        " × bare link"),
                Target.atLeast(
                        "One stream under its limit", samples.ratio(RATE, MATCHED, BARE.label()), 0.9, " × bare link"),
                Target.atLeast(
                        "One stream through the daemon", samples.ratio(RATE, MATCHED, RELAY.label()), 0.9, " × relay"));
    }
}
