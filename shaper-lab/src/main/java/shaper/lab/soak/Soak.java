package shaper.lab.soak;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import shaper.lab.Lab;

/** The options of {@code scripts/soak}. */
@Command(
        name = "scripts/soak",
        showDefaultValues = true,
        description =
                "Runs one daemon under checked traffic, random rule changes, link flaps and freezes, and then kills"
                        + " and restarts it many times. Fails on a lost rule, a wrong byte, an outage over 300 ms, or growth"
                        + " in memory or descriptors.")
public final class Soak implements Callable<Integer> {
    @Option(names = "--minutes", description = "How long the first daemon runs.")
    double minutes = 20;

    @Option(names = "--kills", description = "How many times it is then killed.")
    int kills = 200;

    @Option(
            names = "--seed",
            description = "Repeats an earlier run's choices.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    long seed = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Soak()).execute(arguments));
    }

    @Override
    public Integer call() {
        System.out.printf("Soaking for %s minutes and %d kills, with seed %d%n", minutes, kills, seed);
        Duration duration = Duration.ofSeconds(Math.round(minutes * 60));
        return Lab.runProgram(lab -> new SoakRun(lab, seed).run(duration, kills) ? 0 : 1);
    }
}
