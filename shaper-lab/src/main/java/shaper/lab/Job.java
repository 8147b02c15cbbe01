package shaper.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A running command. It has no input, and its output goes to files, so it never blocks on either. */
public final class Job {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(60);
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final String command;
    private final Process process;
    private final Path outFile;
    private final Path errFile;

    Job(List<String> words, Map<String, String> environment, Path directory, Path logStem) {
        command = String.join(" ", words);
        outFile = Path.of(logStem + ".out");
        errFile = Path.of(logStem + ".err");
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(directory.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(outFile.toFile())
                .redirectError(errFile.toFile());
        // Inherited, these would lead a command to a daemon or a service manager outside the lab.
        builder.environment().keySet().removeAll(List.of("SHAPER_SOCKET", "NOTIFY_SOCKET"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().putAll(environment);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Standard output so far. */
    public String out() {
        return read(outFile);
    }

    /** Standard error so far. */
    public String err() {
        return read(errFile);
    }

    /** Waits until the command has printed this, on either stream. */
    public void awaitOutput(String text) {
        Wait.until("`" + command + "` prints " + text, () -> {
            boolean alive = isAlive();
            boolean printed = out().contains(text) || err().contains(text);
            if (!printed && !alive) {
                throw new IllegalStateException("ended without printing " + text + ": " + await());
            }
            return printed;
        });
    }

    /** Sends a signal, named as in {@code STOP}, unless the command has ended. */
    public void signal(String name) {
        try {
            if (isAlive()) {
                hasEnded(new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid()).start(), TIME_LIMIT);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGTERM and waits for the end. */
    public Result stop() {
        process.destroy();
        return await();
    }

    /** Sends SIGKILL and waits for the end. */
    public Result kill() {
        process.destroyForcibly();
        return await();
    }

    /** Waits up to a minute for the end. */
    public Result await() {
        return await(TIME_LIMIT);
    }

    /** Waits for the end. A command that overruns is ended, and that is an error. */
    public Result await(Duration limit) {
        if (!hasEnded(process, limit)) {
            end();
            throw new IllegalStateException(
                    "`%s` ran past %d s:%n%s%s".formatted(command, limit.toSeconds(), out(), err()));
        }
        return new Result(command, process.exitValue(), out(), err());
    }

    /** The memory that the process has in RAM. */
    public long residentBytes() {
        String line = read(Path.of("/proc/" + pid() + "/status"))
                .lines()
                .filter(field -> field.startsWith("VmRSS:"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) * 1024;
    }

    public long openDescriptors() {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid() + "/fd"))) {
            return descriptors.count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The processor time used so far, over all threads. */
    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** Ends the command and its children, gently at first so that a daemon removes its socket. */
    void end() {
        if (!isAlive()) {
            return;
        }
        List<ProcessHandle> children = process.descendants().toList();
        process.destroy();
        children.forEach(ProcessHandle::destroy);
        signal("CONT");
        if (!hasEnded(process, GRACE)) {
            hasEnded(process.destroyForcibly(), GRACE);
        }
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private static boolean hasEnded(Process process, Duration limit) {
        try {
            return process.waitFor(limit);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted", e);
        }
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
