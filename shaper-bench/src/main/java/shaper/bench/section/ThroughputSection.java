package shaper.bench.section;

import static shaper.bench.rig.Contender.BARE;
import static shaper.bench.rig.Contender.NO_OFFLOAD;
import static shaper.bench.rig.Contender.RELAY;
import static shaper.bench.rig.Contender.SHAPER;
import static shaper.bench.rig.Contender.TUNED_HTB;

import java.util.List;
import java.util.Locale;
import shaper.bench.report.Metric;
import shaper.bench.report.Numbers;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.Contender;
import shaper.bench.rig.Guests;
import shaper.bench.rig.Testbed;
import shaper.lab.Received;

/** What one CUBIC stream reaches when no limit holds it back. */
final class ThroughputSection implements Section {
    private static final Metric RATE = Metric.of("One stream, Gbit/s", BARE.label(), TUNED_HTB.label());

    private static final String MATCHED = "Under a limit of 200 Gbit/s";
    private static final long FAR_ABOVE = 200_000_000_000L;

    @Override
    public void measureRound(Effort effort, Samples samples) {
        for (Contender contender : List.of(SHAPER, BARE, NO_OFFLOAD, RELAY, TUNED_HTB)) {
            try (Testbed bed = new Testbed()) {
                bed.limit(contender, FAR_ABOVE);
                samples.add(RATE, MATCHED, contender.label(), gigabitsPerSecond(bed, contender, effort));
            }
        }
        String unmatched = "Matching none of " + Numbers.count(effort.manyRules(), "rule");
        try (Testbed bed = new Testbed()) {
            samples.add(RATE, unmatched, BARE.label(), gigabitsPerSecond(bed, BARE, effort));
            bed.startDaemon();
            bed.apply(Guests.rules(effort.manyRules()));
            samples.add(RATE, unmatched, SHAPER.label(), gigabitsPerSecond(bed, BARE, effort));
        }
    }

    private static double gigabitsPerSecond(Testbed bed, Contender carrier, Effort effort) {
        double fromSeconds = carrier.warmUp().toMillis() / 1e3;
        int seconds =
                (int) carrier.warmUp().plus(effort.trial()).plusMillis(500).toSeconds();
        Received received =
                bed.link().iperf().largeBlocks().seconds(seconds).run().received();
        return received.steady().between(fromSeconds, seconds).bitsPerSecond() / 1e9;
    }

    @Override
    public List<Target> targets(Samples samples) {
        String unmatched = samples.works(RATE).getLast();
        double ofRelay =
                samples.median(RATE, MATCHED, NO_OFFLOAD.label()) / samples.median(RATE, MATCHED, RELAY.label());
        return List.of(
                Target.atLeast(
                        "One stream, " + unmatched.toLowerCase(Locale.ROOT),
                        samples.ratio(RATE, unmatched, BARE.label()),
                        0.95,
                        " × bare link"),
                Target.atLeast(
                        "One stream under its limit", samples.ratio(RATE, MATCHED, BARE.label()), 0.9, " × bare link"),
                Target.atLeast("One stream through the daemon", ofRelay, 0.9, " × relay"));
    }
}
