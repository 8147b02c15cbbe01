package shaper.bench.section;

import static shaper.bench.rig.Contender.SHAPER;

import java.util.List;
import java.util.Map;
import shaper.bench.report.Metric;
import shaper.bench.report.Numbers;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;
import shaper.bench.rig.BareCommand;
import shaper.bench.rig.Guests;
import shaper.bench.rig.Testbed;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;

/** Each verb as a whole command, against a small daemon, one with many rules and one with many flows. */
final class VerbsSection implements Section {
    private static final String BARE_PICOCLI = "bare picocli";
    private static final Metric TIME = Metric.of("Whole command, ms");
    private static final Metric START = Metric.of("With 10 rules and 10 flows, ms", BARE_PICOCLI);
    private static final Metric HELD = Metric.of("Flows that the daemon held");

    private static final String CHANGE = "`set`, changing";

    /** The limit on connections is never reached. It has the daemon hold idle flows until all verbs have run. */
    private static final String EACH_FLOW = "[rule.each]\nper-flow = \"out=1gbit\"\nper-host = \"out=1000000conn/s\"\n";

    private static final Load SMALL = new Load(10, 10);

    private record Verb(String label, String arguments) {}

    private record Load(int rules, int flows) {
        String label() {
            return Numbers.count(rules, "rule") + ", " + Numbers.count(flows, "flow");
        }
    }

    /** A round is long, and its figures vary little. */
    @Override
    public int fullRounds() {
        return 2;
    }

    @Override
    public void measureRound(Effort effort, Samples samples) {
        Load manyRules = new Load(effort.manyRules(), 10);
        for (Load load : effort.pick(List.of(SMALL, manyRules, new Load(10, 1_000_000)), List.of(SMALL, manyRules))) {
            try (Testbed bed = new Testbed()) {
                Job daemon = bed.startDaemon();
                String apply = bed.applyArguments(EACH_FLOW + Guests.rules(load.rules() - 1));
                bed.near().shaper(apply);
                bed.fillFlows(load.flows());
                for (Verb verb : verbs(apply)) {
                    samples.add(TIME, verb.label(), load.label(), ms(bed, verb.arguments()));
                }
                samples.add(TIME, "`top`, until its first screen", load.label(), topMs(bed));
                samples.add(HELD, "After the last verb", load.label(), bed.trackedFlows());
                if (load.equals(SMALL)) {
                    besideBarePicocli(bed, effort, samples);
                }
                daemon.stop();
                samples.add(TIME, "`daemon`, until `status` answers", load.label(), Stopwatch.ms(bed::startDaemon));
            }
        }
    }

    private static List<Verb> verbs(String apply) {
        return List.of(
                new Verb("`flows`", "flows"),
                new Verb("`status`", "status"),
                new Verb("`status --json`", "status --json"),
                new Verb("`status NAME`", "status guest5"),
                new Verb("`explain`", "explain udp " + Pair.NEAR_V4 + ":1000 " + Guests.address(5) + ":1024"),
                new Verb("`export`", "export"),
                new Verb("`apply`, unchanged", apply),
                new Verb(
                        "`set`, creating",
                        "set extra --addr " + Guests.address(Guests.FIRST_STRANGER) + " --total 1mbit"),
                new Verb(CHANGE, "set extra --total 2mbit"),
                new Verb(CHANGE, "set extra --total 3mbit"),
                new Verb(CHANGE, "set extra --total 4mbit"),
                new Verb("`rm`", "rm extra"));
    }

    private static void besideBarePicocli(Testbed bed, Effort effort, Samples samples) {
        BareCommand bare = new BareCommand(bed.near());
        for (int turn = 1; turn <= effort.pick(5, 3); turn++) {
            samples.add(START, "`set`", SHAPER.label(), ms(bed, "set guest5 --total " + turn + "mbit"));
            samples.add(START, "`set`", BARE_PICOCLI, Stopwatch.ms(bare::run));
            samples.add(START, "`status`", SHAPER.label(), ms(bed, "status"));
            samples.add(START, "`status`", BARE_PICOCLI, Stopwatch.ms(bare::run));
        }
    }

    private static double topMs(Testbed bed) {
        long startNs = System.nanoTime();
        Job terminal = bed.near()
                .start(
                        Map.of("TERM", "xterm", "SHAPER", Lab.launcher().toString()),
                        List.of("script", "-qfc", "stty rows 40 cols 120; exec \"$SHAPER\" top", "/dev/null"));
        terminal.awaitOutput(Pair.DEV + " attached");
        double ms = (System.nanoTime() - startNs) / 1e6;
        terminal.kill();
        return ms;
    }

    private static double ms(Testbed bed, String arguments) {
        return Stopwatch.ms(() -> bed.near().shaper(arguments));
    }

    @Override
    public List<Target> targets(Samples samples) {
        String manyRules = samples.contenders(TIME).get(1);
        double growth = samples.median(TIME, CHANGE, manyRules) / samples.median(TIME, CHANGE, SMALL.label());
        return List.of(
                Target.atMost("`set`", samples.ratio(START, "`set`", BARE_PICOCLI), 1.5, " × bare picocli"),
                Target.atMost("`status`", samples.ratio(START, "`status`", BARE_PICOCLI), 1.5, " × bare picocli"),
                Target.atMost("`set` with " + manyRules + ": no slower, within a tenth", growth, 1.1, " × with 10"));
    }
}
