package shaper.bench.section;

import static shaper.bench.rig.Contender.SHAPER;
import static shaper.bench.rig.Contender.TUNED_HTB;

import java.time.Duration;
import java.util.List;
import shaper.bench.report.Metric;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.Guests;
import shaper.bench.rig.Machine;
import shaper.bench.rig.Tc;
import shaper.bench.rig.Testbed;
import shaper.lab.Job;
import shaper.lab.Wait;

/** What the daemon holds at rest, and for each flow and rule. Growth counts resident and kernel memory together. */
final class MemorySection implements Section {
    private static final Metric IDLE = Metric.of("At rest, with one rule");
    private static final Metric GROWTH = Metric.of("Bytes for each", TUNED_HTB.label());

    private static final String RESIDENT = "Resident memory, MiB";
    private static final String CPU = "CPU, % of a core";
    private static final String FLOW = "Flow";
    private static final String RULE = "Rule, after a rest";
    private static final int FLOWS = 1_000_000;
    private static final int RULES = 100_000;
    private static final int HTB_CLASSES = 10_000;

    /** A round is long, and its figures vary little. */
    @Override
    public int fullRounds() {
        return 2;
    }

    @Override
    public void measureRound(Effort effort, Samples samples) {
        Duration rest = Duration.ofSeconds(effort.pick(8, 4));
        try (Testbed bed = new Testbed()) {
            long kernelBytes = Machine.kernelMemoryBytes();
            bed.tc(Tc.hashedHtb(HTB_CLASSES));
            double htbBytes = (double) (Machine.kernelMemoryBytes() - kernelBytes) / HTB_CLASSES;
            measureFlows(rest, samples);
            measureRules(rest, samples);
            // Last, as this testbed is closed last: the kernel frees classes late, which would offset other growth.
            samples.add(GROWTH, RULE, TUNED_HTB.label(), htbBytes);
        }
    }

    private static void measureFlows(Duration rest, Samples samples) {
        try (Testbed bed = new Testbed()) {
            Job daemon = bed.startDaemon();
            bed.near().shaper("set each --per-flow out=1gbit");
            Wait.sleep(rest);
            Duration cpuBefore = daemon.cpuTime();
            Wait.sleep(rest);
            samples.add(IDLE, RESIDENT, SHAPER.label(), daemon.residentBytes() / 0x1p20);
            samples.add(
                    IDLE,
                    CPU,
                    SHAPER.label(),
                    100.0 * daemon.cpuTime().minus(cpuBefore).toNanos() / rest.toNanos());

            long before = heldBytes(daemon);
            bed.sendToEachFlow(FLOWS);
            samples.add(GROWTH, FLOW, SHAPER.label(), (double) (heldBytes(daemon) - before) / bed.trackedFlows());
        }
    }

    private static void measureRules(Duration rest, Samples samples) {
        try (Testbed bed = new Testbed()) {
            Job daemon = bed.startDaemon();
            bed.apply(Guests.rules(1));
            long before = heldBytes(daemon);
            bed.apply(Guests.rules(RULES));
            samples.add(
                    GROWTH, "Rule, as `apply` returns", SHAPER.label(), (double) (heldBytes(daemon) - before) / RULES);
            Wait.sleep(rest);
            samples.add(GROWTH, RULE, SHAPER.label(), (double) (heldBytes(daemon) - before) / RULES);
        }
    }

    private static long heldBytes(Job daemon) {
        return daemon.residentBytes() + Machine.kernelMemoryBytes();
    }

    @Override
    public List<Target> targets(Samples samples) {
        return List.of(
                Target.atMost("Resident memory at rest", samples.ours(IDLE, RESIDENT), 128, " MiB"),
                Target.atMost("CPU at rest", samples.ours(IDLE, CPU), 0.5, "%"),
                Target.atMost("Memory for a flow", samples.ours(GROWTH, FLOW), 256, " B"),
                Target.atMost("Memory for a rule", samples.ours(GROWTH, RULE) / 1024, 1, " KiB"));
    }
}
