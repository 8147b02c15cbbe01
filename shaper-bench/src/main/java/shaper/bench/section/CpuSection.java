package shaper.bench.section;

import static shaper.bench.rig.Contender.SHAPER;
import static shaper.bench.rig.Contender.TUNED_HTB;

import java.util.List;
import shaper.bench.report.Metric;
import shaper.bench.report.Numbers;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.Contender;
import shaper.bench.rig.Machine;
import shaper.bench.rig.Testbed;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;

/** What the whole machine spends, sender and receiver included, while one CUBIC stream is held to a limit. */
final class CpuSection implements Section {
    private static final Metric CPU = Metric.of("Whole machine, % of a core", TUNED_HTB.label());
    private static final Metric RATE = Metric.of("Share of the limit reached, %");

    private static final long SLOW = 1_000_000_000L;
    private static final long FAST = 10 * SLOW;

    @Override
    public void measureRound(Effort effort, Samples samples) {
        for (long rate : effort.pick(List.of(SLOW, FAST), List.of(SLOW))) {
            for (Contender contender : List.of(SHAPER, TUNED_HTB)) {
                try (Testbed bed = new Testbed()) {
                    bed.limit(contender, rate);
                    int seconds = (int) contender.warmUp().plus(effort.trial()).toSeconds() + 1;
                    Running<Transfer> transfer =
                            bed.link().iperf().largeBlocks().seconds(seconds).start();
                    Wait.sleep(contender.warmUp());
                    double percent = Machine.cpuPercent(effort.trial());
                    samples.add(CPU, Numbers.rate(rate), contender.label(), percent);
                    samples.add(
                            RATE,
                            Numbers.rate(rate),
                            contender.label(),
                            100 * transfer.await().bitsPerSecond() / rate);
                }
            }
        }
    }

    @Override
    public List<Target> targets(Samples samples) {
        return samples.works(CPU).stream().map(work -> target(samples, work)).toList();
    }

    private static Target target(Samples samples, String work) {
        double bound = work.equals(Numbers.rate(SLOW)) ? 2 : 1.2;
        return Target.atMost(
                "The machine's CPU at " + work, samples.ratio(CPU, work, TUNED_HTB.label()), bound, " × tuned htb");
    }
}
