package shaper.bench.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import shaper.lab.Wait;

/** Readings of the whole machine, which take in the kernel's share of the work. */
public final class Machine {
    private static final double TICKS_PER_SECOND = 100;

    private Machine() {}

    public static String describe() {
        return "%s, %d cores, %d GiB, Linux %s, Java %s"
                .formatted(
                        field("/proc/cpuinfo", "model name").orElse(System.getProperty("os.arch")),
                        Runtime.getRuntime().availableProcessors(),
                        Math.round(memoryBytes("MemTotal") / 0x1p30),
                        System.getProperty("os.version").replaceAll("-.*", ""),
                        System.getProperty("java.version"));
    }

    /** Processor time used over the coming interval, as a percentage of one core. */
    public static double cpuPercent(Duration interval) {
        long cores =
                lines("/proc/stat").filter(line -> line.matches("cpu\\d.*")).count();
        double unusedBefore = unusedSeconds();
        long startNs = System.nanoTime();
        Wait.sleep(interval);
        return 100 * (cores - (unusedSeconds() - unusedBefore) / ((System.nanoTime() - startNs) / 1e9));
    }

    /** Where qdiscs, filters and BPF maps live. */
    public static long kernelMemoryBytes() {
        return memoryBytes("SUnreclaim") + memoryBytes("Percpu") + memoryBytes("VmallocUsed");
    }

    /** Idle, waiting and stolen time. The kernel times these exactly, and only samples the busy kinds at its tick. */
    private static double unusedSeconds() {
        String[] ticks = lines("/proc/stat").findFirst().orElseThrow().split(" +", -1);
        return (Long.parseLong(ticks[4]) + Long.parseLong(ticks[5]) + Long.parseLong(ticks[8])) / TICKS_PER_SECOND;
    }

    private static long memoryBytes(String name) {
        return 1024 * Long.parseLong(field("/proc/meminfo", name).orElseThrow().replace(" kB", ""));
    }

    /** What follows the colon on the first line of a file that has this name before it. */
    static Optional<String> field(String file, String name) {
        return lines(file)
                .map(line -> line.split(":", 2))
                .filter(parts -> parts[0].strip().equals(name))
                .map(parts -> parts[1].strip())
                .findFirst();
    }

    private static Stream<String> lines(String file) {
        try {
            return Files.readAllLines(Path.of(file)).stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
