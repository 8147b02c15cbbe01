package shaper.bench.section;

import static shaper.bench.rig.Contender.BARE;
import static shaper.bench.rig.Contender.NO_OFFLOAD;
import static shaper.bench.rig.Contender.RELAY;
import static shaper.bench.rig.Contender.SHAPER;
import static shaper.bench.rig.Contender.TUNED_HTB;

import java.time.Duration;
import java.util.List;
import shaper.bench.report.Metric;
import shaper.bench.report.Numbers;
import shaper.bench.report.Plot;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.Contender;
import shaper.bench.rig.Guests;
import shaper.bench.rig.Tc;
import shaper.bench.rig.Testbed;
import shaper.lab.Job;

/** How many small packets get through the daemon, as flows and rules grow in number. No limit is reached. */
final class PacketsSection implements Section {
    private static final Metric BY_FLOWS = Metric.of("By flows, thousand packets/s", TUNED_HTB.label(), RELAY.label());
    private static final Metric BY_RULES = Metric.of("By rules, thousand packets/s", TUNED_HTB.label());
    private static final Metric UNMATCHED = Metric.of("Matching no rule, thousand packets/s", BARE.label());

    private static final int GUESTS = 1000;
    private static final int FEW_FLOWS = 1000;
    private static final int MANY_FLOWS = 1_000_000;
    private static final int MOST_HTB_CLASSES = 10_000;

    private static final Duration TRIAL = Duration.ofSeconds(1);

    /** For a path that is compiled already, or is the kernel's. */
    private static final Duration SHORT_WARM_UP = BARE.warmUp();

    @Override
    public void measureRound(Effort effort, Samples samples) {
        byFlows(effort, samples);
        for (int rules : effort.pick(List.of(10, MOST_HTB_CLASSES, effort.manyRules()), List.of(effort.manyRules()))) {
            byRules(rules, effort, samples);
        }
    }

    private static void byFlows(Effort effort, Samples samples) {
        try (Testbed bed = new Testbed()) {
            bed.startDaemon(NO_OFFLOAD);
            bed.near().shaper("set each --per-flow out=1gbit");
            for (int flows : effort.pick(List.of(FEW_FLOWS, 30_000, MANY_FLOWS), List.of(FEW_FLOWS, MANY_FLOWS))) {
                Duration warmUp = flows == FEW_FLOWS ? SHAPER.warmUp() : SHORT_WARM_UP;
                double rate = bed.floodPacketsPerSecond(0, GUESTS, flows, warmUp, TRIAL);
                samples.add(BY_FLOWS, Numbers.count(flows, "flow"), SHAPER.label(), rate / 1e3);
            }
        }
        // The peers keep nothing for a flow, so their number makes no difference to them.
        for (Contender peer : effort.pick(List.of(TUNED_HTB, RELAY, BARE), List.of(TUNED_HTB))) {
            try (Testbed bed = new Testbed()) {
                if (peer == TUNED_HTB) {
                    bed.tc(Tc.hashedHtb(GUESTS));
                } else {
                    bed.limit(peer, 0);
                }
                double rate = bed.floodPacketsPerSecond(0, GUESTS, FEW_FLOWS, peer.warmUp(), TRIAL);
                samples.add(BY_FLOWS, Numbers.count(FEW_FLOWS, "flow"), peer.label(), rate / 1e3);
            }
        }
    }

    private static void byRules(int rules, Effort effort, Samples samples) {
        String work = Numbers.count(rules, "rule");
        try (Testbed bed = new Testbed()) {
            Job daemon = bed.startDaemon(NO_OFFLOAD);
            bed.apply(Guests.rules(rules));
            samples.add(BY_RULES, work, SHAPER.label(), toEveryRule(bed, rules, SHAPER));
            if (rules == effort.manyRules()) {
                samples.add(UNMATCHED, work, SHAPER.label(), toStrangers(bed));
                daemon.stop();
                samples.add(UNMATCHED, work, BARE.label(), toStrangers(bed));
            }
        }
        if (rules <= effort.pick(MOST_HTB_CLASSES, 0)) {
            try (Testbed bed = new Testbed()) {
                bed.tc(Tc.hashedHtb(rules));
                samples.add(BY_RULES, work, TUNED_HTB.label(), toEveryRule(bed, rules, TUNED_HTB));
            }
        }
    }

    private static double toEveryRule(Testbed bed, int rules, Contender contender) {
        return bed.floodPacketsPerSecond(0, rules, Math.max(rules, FEW_FLOWS), contender.warmUp(), TRIAL) / 1e3;
    }

    private static double toStrangers(Testbed bed) {
        return bed.floodPacketsPerSecond(Guests.FIRST_STRANGER, GUESTS, FEW_FLOWS, SHORT_WARM_UP, TRIAL) / 1e3;
    }

    @Override
    public List<Target> targets(Samples samples) {
        String few = Numbers.count(FEW_FLOWS, "flow");
        String many = Numbers.count(MANY_FLOWS, "flow");
        String rules = samples.works(UNMATCHED).getLast();
        return List.of(
                Target.atLeast(
                        "Small packets, matching none of " + rules,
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
                new Plot("flows", "Thousand packets a second, by flows (higher is better)", BY_FLOWS, 0),
                new Plot("rules", "Thousand packets a second, by rules (higher is better)", BY_RULES, 0));
    }
}
