package shaper.bench.micro;

import static java.util.Objects.requireNonNull;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.results.RunResult;

/** Counts what a benchmark's own thread allocates. JMH's profiler adds in its other threads, so it never reads zero. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class Allocation {
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    public long allocatedBytes;

    private long bytesBefore;

    @Setup(Level.Iteration)
    public void begin() {
        bytesBefore = THREADS.getCurrentThreadAllocatedBytes();
    }

    @TearDown(Level.Iteration)
    public void end() {
        allocatedBytes = THREADS.getCurrentThreadAllocatedBytes() - bytesBefore;
    }

    static double bytesPerOperation(RunResult result) {
        return requireNonNull(result.getSecondaryResults().get("allocatedBytes"))
                        .getScore()
                / result.getBenchmarkResults().stream()
                        .mapToLong(fork -> fork.getMetadata().getMeasurementOps())
                        .sum();
    }
}
