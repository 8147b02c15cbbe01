package shaper.bench.section;

import static shaper.bench.rig.Contender.BARE;
import static shaper.bench.rig.Contender.RELAY;
import static shaper.bench.rig.Contender.SHAPER;
import static shaper.bench.rig.Contender.TUNED_HTB;

import java.util.List;
import java.util.function.ToDoubleFunction;
import shaper.bench.report.Metric;
import shaper.bench.report.Numbers;
import shaper.bench.report.Plot;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.Contender;
import shaper.bench.rig.Guests;
import shaper.bench.rig.Tc;
import shaper.bench.rig.Testbed;

/** How many small packets get through, as flows and rules grow in number. No limit is reached. */
final class PacketsSection implements Section {
    private static final Metric BY_FLOWS = Metric.of("By flows, thousand packets/s", TUNED_HTB.label(), RELAY.label());
    private static final Metric BY_RULES = Metric.of("By rules, thousand packets/s", TUNED_HTB.label());
    private static final Metric UNMATCHED = Metric.of("Matching no rule, thousand packets/s", BARE.label());

    private static final int GUESTS = 1000;
    private static final int FEW_FLOWS = 1000;
    private static final int MANY_FLOWS = 1_000_000;
    private static final int MANY_RULES = 100_000;
    private static final int MOST_HTB_CLASSES = 10_000;

    @Override
    public void measureRound(Effort effort, Samples samples) {
        for (Contender contender : List.of(SHAPER, TUNED_HTB, RELAY, BARE)) {
            boolean keepsFlows = contender == SHAPER;
            byFlows(
                    contender,
                    keepsFlows ? List.of(FEW_FLOWS, 30_000, MANY_FLOWS) : List.of(FEW_FLOWS),
                    effort,
                    samples);
        }
        for (int rules : effort.pick(List.of(10, MOST_HTB_CLASSES, MANY_RULES), List.of(MANY_RULES))) {
            byRules(rules, effort, samples);
        }
    }

    private static void byFlows(Contender contender, List<Integer> flowCounts, Effort effort, Samples samples) {
        try (Testbed bed = new Testbed()) {
            switch (contender) {
                case SHAPER -> {
                    bed.startDaemon();
                    bed.near().shaper("set each --per-flow out=1gbit");
                }
                case TUNED_HTB -> bed.tc(Tc.hashedHtb(GUESTS));
                default -> bed.limit(contender, 0);
            }
            for (int flows : flowCounts) {
                double rate = bed.floodPacketsPerSecond(0, GUESTS, flows, effort.trial());
                samples.add(BY_FLOWS, Numbers.count(flows, "flow"), contender.label(), rate / 1e3);
            }
        }
    }

    /** Traffic goes to every rule's address, in at least 1,000 flows. */
    private static void byRules(int rules, Effort effort, Samples samples) {
        String work = Numbers.count(rules, "rule");
        ToDoubleFunction<Testbed> matched =
                bed -> bed.floodPacketsPerSecond(0, rules, Math.max(rules, FEW_FLOWS), effort.trial()) / 1e3;
        ToDoubleFunction<Testbed> unmatched =
                bed -> bed.floodPacketsPerSecond(Guests.FIRST_STRANGER, GUESTS, FEW_FLOWS, effort.trial()) / 1e3;
        try (Testbed bed = new Testbed()) {
            if (rules == MANY_RULES) {
                samples.add(UNMATCHED, work, BARE.label(), unmatched.applyAsDouble(bed));
            }
            bed.startDaemon();
            bed.apply(Guests.rules(rules));
            samples.add(BY_RULES, work, SHAPER.label(), matched.applyAsDouble(bed));
            if (rules == MANY_RULES) {
                samples.add(UNMATCHED, work, SHAPER.label(), unmatched.applyAsDouble(bed));
            }
        }
        if (rules <= MOST_HTB_CLASSES) {
            try (Testbed bed = new Testbed()) {
                bed.tc(Tc.hashedHtb(rules));
                samples.add(BY_RULES, work, TUNED_HTB.label(), matched.applyAsDouble(bed));
            }
        }
    }

    @Override
    public List<Target> targets(Samples samples) {
        String few = Numbers.count(FEW_FLOWS, "flow");
        String many = Numbers.count(MANY_FLOWS, "flow");
        String rules = Numbers.count(MANY_RULES, "rule");
        return List.of(
                Target.atLeast(
                        "Small packets that match none of " + rules,
                        samples.ratio(UNMATCHED, rules, BARE.label()),
                        0.95,
                        " × bare link"),
                Target.atLeast(
                        "Small packets in " + few,
                        samples.ratio(BY_FLOWS, few, TUNED_HTB.label()),
                        1.2,
                        " × tuned htb"),
                Target.atLeast(
                        "Small packets in " + many,
                        samples.ours(BY_FLOWS, many) / samples.ours(BY_FLOWS, few),
                        0.8,
                        " × with 1,000"));
    }

    @Override
    public List<Plot> plots() {
        return List.of(
                new Plot("flows", "Thousand packets a second, by flows (higher is better)", BY_FLOWS, 1),
                new Plot("rules", "Thousand packets a second, by rules (higher is better)", BY_RULES, 1));
    }
}
