package shaper.bench.section;

import static shaper.bench.rig.Contender.BARE;
import static shaper.bench.rig.Contender.NO_OFFLOAD;
import static shaper.bench.rig.Contender.RELAY;
import static shaper.bench.rig.Contender.SHAPER;
import static shaper.bench.rig.Contender.TUNED_HTB;
import static shaper.bench.rig.Contender.TWO_WAY_RELAY;

import java.util.List;
import java.util.Locale;
import java.util.function.DoubleConsumer;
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
        for (Contender contender : effort.pick(
                List.of(SHAPER, BARE, NO_OFFLOAD, RELAY, TWO_WAY_RELAY, TUNED_HTB),
                List.of(SHAPER, BARE, NO_OFFLOAD, RELAY))) {
            try (Testbed bed = new Testbed()) {
                bed.limit(contender, FAR_ABOVE);
                transfers(bed, contender, effort, rate -> samples.add(RATE, MATCHED, contender.label(), rate));
            }
        }
        String unmatched = "Matching none of " + Numbers.count(effort.manyRules(), "rule");
        try (Testbed bed = new Testbed()) {
            transfers(bed, BARE, effort, rate -> samples.add(RATE, unmatched, BARE.label(), rate));
            bed.startDaemon();
            bed.apply(Guests.rules(effort.manyRules()));
            transfers(bed, BARE, effort, rate -> samples.add(RATE, unmatched, SHAPER.label(), rate));
        }
    }

    /** Many short ones, since a transfer keeps the speed that goes with where the scheduler first put its two ends. */
    private static void transfers(Testbed bed, Contender carrier, Effort effort, DoubleConsumer gigabitsPerSecond) {
        transfer(bed, (int) Math.max(carrier.warmUp().toSeconds(), 1));
        for (int left = effort.pick(5, 1); left > 0; left--) {
            gigabitsPerSecond.accept(transfer(bed, 1).steady().bitsPerSecond() / 1e9);
        }
    }

    private static Received transfer(Testbed bed, int seconds) {
        return bed.link().iperf().largeBlocks().seconds(seconds).run().received();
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
