package shaper.bench.micro;

import java.util.Map;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One fork of one benchmark, so that contenders can take turns. */
public record Jmh(RunResult result) {
    private static final TimeValue ITERATION = TimeValue.milliseconds(300);

    /** Warms up for so many iterations of 300 ms, and then measures for as many. */
    public static Jmh run(
            Class<?> benchmark, Map<String, Object> parameters, int threads, int iterations, String... jvmOptions) {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(benchmark.getName())
                .forks(1)
                .threads(threads)
                .warmupIterations(iterations)
                .warmupTime(ITERATION)
                .measurementIterations(iterations)
                .measurementTime(ITERATION)
                .jvmArgs(jvmOptions)
                .jvmArgsAppend("--sun-misc-unsafe-memory-access=allow")
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        parameters.forEach((name, value) -> options.param(name, value.toString()));
        try {
            return new Jmh(new Runner(options.build()).runSingle());
        } catch (RunnerException e) {
            throw new IllegalStateException(benchmark.getSimpleName() + " " + parameters + " failed", e);
        }
    }

    /** In the benchmark's own unit. */
    public double score() {
        return result.getPrimaryResult().getScore();
    }

    /** For a benchmark that takes an {@link Allocation}. */
    public double allocatedBytesPerOperation() {
        return Allocation.bytesPerOperation(result);
    }
}
