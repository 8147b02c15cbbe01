package shaper.linux.bpf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** BPF reads the machine's monotonic clock, and a time namespace shifts only this process's reading of it. */
final class KernelClock {
    private static final Path OFFSETS = Path.of("/proc/self/timens_offsets");

    private KernelClock() {}

    /** {@link System#nanoTime} minus {@code bpf_ktime_get_ns}. */
    static long processAheadNs() throws IOException {
        if (!Files.exists(OFFSETS)) {
            return 0;
        }
        // The first line is "monotonic SECONDS NANOSECONDS".
        String[] words = Files.readString(OFFSETS).split("\\s+", -1);
        return TimeUnit.SECONDS.toNanos(Long.parseLong(words[1])) + Long.parseLong(words[2]);
    }
}
