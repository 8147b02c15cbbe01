package shaper.bench.section;

import static shaper.bench.report.Samples.SHAPER;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import shaper.bench.micro.EngineBenchmark;
import shaper.bench.micro.EngineBenchmark.Fate;
import shaper.bench.micro.Jmh;
import shaper.bench.report.Metric;
import shaper.bench.report.Numbers;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.Jvm;

/** The engine with no kernel around it, on the daemon's JVM options. */
final class EngineSection implements Section {
    private static final Metric TIME = Metric.of("Time for a packet, ns");
    private static final Metric ALLOCATION = Metric.of("Allocated for a packet, bytes");

    private static final int FEW = 1000;
    private static final int MANY = 1_000_000;

    @Override
    public void measureRound(Effort effort, Samples samples) {
        for (int flows : effort.pick(List.of(FEW, MANY), List.of(FEW))) {
            for (Fate fate : Fate.values()) {
                Map<String, Object> parameters = Map.of("fate", fate, "flows", flows);
                Jmh result = Jmh.run(
                        EngineBenchmark.class,
                        parameters,
                        1,
                        effort.pick(5, 4),
                        Jvm.DAEMON.options(),
                        "--enable-native-access=ALL-UNNAMED");
                samples.add(TIME, work(fate, flows), SHAPER, result.score());
                samples.add(ALLOCATION, work(fate, flows), SHAPER, result.allocatedBytesPerOperation());
            }
        }
    }

    private static String work(Fate fate, int flows) {
        return Numbers.count(flows, "flow") + (fate == Fate.PASSED ? ", passed at once" : ", queued and released");
    }

    @Override
    public List<Target> targets(Samples samples) {
        List<Target> targets = new ArrayList<>();
        for (String work : samples.works(TIME)) {
            double boundNs = work.startsWith(Numbers.count(FEW, "flow")) ? 50 : 200;
            targets.add(Target.atMost("The engine, " + work, samples.ours(TIME, work), boundNs, " ns"));
        }
        double bytes = samples.works(ALLOCATION).stream()
                .mapToDouble(work -> samples.ours(ALLOCATION, work))
                .max()
                .orElseThrow();
        targets.add(Target.atMost("The engine's allocation for a packet", Math.round(bytes * 1000) / 1000.0, 0, " B"));
        return targets;
    }
}
