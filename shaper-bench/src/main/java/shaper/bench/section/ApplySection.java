package shaper.bench.section;

import static shaper.bench.rig.Contender.SHAPER;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import shaper.bench.report.Metric;
import shaper.bench.report.Numbers;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.Guests;
import shaper.bench.rig.Tc;
import shaper.bench.rig.Testbed;
import shaper.lab.Job;
import shaper.lab.Pair;
import shaper.lab.Wait;

/** Loading many rules into a new daemon: how long the command takes, and how long packets are held up meanwhile. */
final class ApplySection implements Section {
    private static final String TC = "tc -batch";
    private static final Metric TIME = Metric.of("Whole command, s", TC);
    private static final Metric STALL = Metric.of("Slowest ping through the daemon, ms");

    private static final int SOME = 10_000;
    private static final int MANY = 100_000;
    private static final String PINGED = "[rule.pinged]\naddr = \"" + Pair.FAR_V4 + "\"\ntotal = \"out=1gbit\"\n";

    /** Several slow pings, since one that is faster than 10 ms spins and takes a core. Together: one in 2 ms. */
    private static final List<String> PING_SECONDS = List.of("0.011", "0.012", "0.013", "0.014", "0.015", "0.016");

    private static final Pattern SLOWEST = Pattern.compile("min/avg/max/mdev = [\\d.]+/[\\d.]+/([\\d.]+)/");

    @Override
    public void measureRound(Effort effort, Samples samples) {
        for (int rules : List.of(SOME, MANY)) {
            try (Testbed bed = new Testbed()) {
                bed.startDaemon();
                bed.apply(PINGED);
                String work = Numbers.count(rules, "rule");
                String arguments = bed.applyArguments(PINGED + Guests.rules(rules - 1));
                Runnable apply = () -> samples.add(
                        TIME,
                        work,
                        SHAPER.label(),
                        Stopwatch.ms(() -> bed.near().shaper(arguments)) / 1e3);
                if (rules == MANY) {
                    Runnable rest = () -> Wait.sleep(Duration.ofSeconds(1));
                    bed.link().ping().count(10).run();
                    samples.add(STALL, "At rest", SHAPER.label(), slowestPingMs(bed, rest));
                    samples.add(STALL, work, SHAPER.label(), slowestPingMs(bed, apply));
                } else {
                    apply.run();
                }
            }
        }
        if (effort == Effort.FULL) {
            try (Testbed bed = new Testbed()) {
                bed.startDaemon();
                String arguments = bed.applyArguments(Guests.variedRules(MANY));
                double ms = Stopwatch.ms(() -> bed.near().shaper(arguments));
                samples.add(TIME, Numbers.count(MANY, "varied rule"), SHAPER.label(), ms / 1e3);
            }
        }
        try (Testbed bed = new Testbed()) {
            String batch = Tc.hashedHtb(SOME);
            samples.add(TIME, Numbers.count(SOME, "rule"), TC, Stopwatch.ms(() -> bed.tc(batch)) / 1e3);
        }
    }

    private static double slowestPingMs(Testbed bed, Runnable meanwhile) {
        List<Job> pings = PING_SECONDS.stream()
                .map(interval -> bed.near().start("ping", "-nq", "-w", "90", "-i", interval, Pair.FAR_V4))
                .toList();
        meanwhile.run();
        double slowestMs = 0;
        for (Job ping : pings) {
            ping.signal("INT");
            String summary = ping.await().out();
            Matcher slowest = SLOWEST.matcher(summary);
            if (!slowest.find()) {
                throw new IllegalStateException("no ping was answered: " + summary);
            }
            slowestMs = Math.max(slowestMs, Double.parseDouble(slowest.group(1)));
        }
        return slowestMs;
    }

    @Override
    public List<Target> targets(Samples samples) {
        String some = Numbers.count(SOME, "rule");
        String many = Numbers.count(MANY, "rule");
        return List.of(
                Target.atMost("`apply` of " + some, samples.ratio(TIME, some, TC), 0.2, " × `tc -batch`"),
                Target.atMost("`apply` of " + many, samples.ours(TIME, many), 5, " s"),
                Target.atMost("The longest that a packet waits meanwhile", samples.ours(STALL, many), 5, " ms"));
    }
}
