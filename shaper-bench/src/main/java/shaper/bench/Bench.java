package shaper.bench;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import shaper.bench.report.Page;
import shaper.bench.report.Samples;
import shaper.bench.report.Tables;
import shaper.bench.rig.Machine;
import shaper.bench.section.Effort;
import shaper.bench.section.Section;
import shaper.bench.section.Topic;
import shaper.lab.Lab;

/** Runs the chosen sections, prints their figures, and rewrites the performance page from all that are kept. */
@Command(
        name = "scripts/bench",
        description = "Measures shaper beside its peers, and updates docs/performance.md. Takes about 20 minutes.")
public final class Bench implements Callable<Integer> {
    private static final String PAGE = "performance.md";

    @Parameters(paramLabel = "SECTION", description = "Only these, of: ${COMPLETION-CANDIDATES}.")
    private List<Topic> topics = List.of(Topic.values());

    @Option(names = "--quick", description = "One short round, in under 3 minutes. Writes to dist/bench, not docs.")
    private boolean quick;

    @Option(names = "--redraw", description = "Measure nothing; write the page again from the figures that are kept.")
    private boolean redraw;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        List<Topic> chosen = redraw ? List.of() : topics;
        if (!Lab.isRoot() && chosen.stream().anyMatch(Topic::needsRoot)) {
            System.err.println("bench: only the engine and limiter sections run without root; name those, or use sudo");
            return ExitCode.SOFTWARE;
        }
        Path file = Lab.checkout().resolve("docs").resolve(PAGE);
        if (quick) {
            Path folder = Files.createDirectories(Lab.checkout().resolve("dist/bench"));
            file = Files.copy(file, folder.resolve(PAGE), REPLACE_EXISTING);
        }
        Page page = new Page(file);
        int status = ExitCode.OK;
        for (Topic topic : chosen) {
            try {
                page.keep(topic.toString(), measure(topic));
            } catch (RuntimeException e) {
                System.err.println("bench: " + topic + " failed, and keeps its earlier figures:");
                e.printStackTrace(System.err);
                status = ExitCode.SOFTWARE;
            }
        }
        for (Topic topic : Topic.values()) {
            Section section = topic.section();
            page.show(topic.toString(), section::targets, section.plots());
        }
        page.write();
        System.out.println("Wrote " + file);
        return status;
    }

    private Samples measure(Topic topic) {
        Effort effort = quick ? Effort.QUICK : Effort.FULL;
        Samples samples =
                new Samples(Machine.describe(), LocalDate.now(ZoneOffset.UTC).toString());
        long startNs = System.nanoTime();
        int rounds = quick ? 1 : topic.section().fullRounds();
        for (int round = 1; round <= rounds; round++) {
            System.err.printf("%s: round %d of %d%n", topic, round, rounds);
            topic.section().measureRound(effort, samples);
        }
        System.out.printf("%n## %s (%.0f s)%n%n", topic, (System.nanoTime() - startNs) / 1e9);
        System.out.println(Tables.figures(samples));
        System.out.println(Tables.targets(topic.section().targets(samples)));
        return samples;
    }
}
