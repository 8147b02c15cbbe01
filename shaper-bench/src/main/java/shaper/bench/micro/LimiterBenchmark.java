package shaper.bench.micro;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Calls a microsecond, each for a key picked at random. All threads share the limiter and its keys. */
@State(Scope.Benchmark)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init")
public class LimiterBenchmark {
    @Param
    public Library library = Library.SHAPER;

    @Param({"1000", "1000000"})
    public int keys;

    private String[] names;
    private Predicate<String> limiter;

    @Setup
    public void fill() {
        names = Library.keys(keys);
        limiter = library.limiterFor(names);
        // A service's buckets are long-lived, so none should start the measurement young.
        System.gc();
    }

    @Benchmark
    public boolean tryAcquire() {
        return limiter.test(names[ThreadLocalRandom.current().nextInt(keys)]);
    }
}
