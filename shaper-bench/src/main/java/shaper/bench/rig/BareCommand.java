package shaper.bench.rig;

import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import shaper.lab.Host;
import shaper.lab.Lab;

/** A bare picocli program, started as the launcher starts shaper: the same JVM options, picocli and AOT cache. */
public final class BareCommand {
    private final Host host;
    private final List<String> command = command("-XX:AOTCache=bare.aot");

    /** Makes the cache with a training run. */
    public BareCommand(Host host) {
        this.host = host;
        host.start(Map.of(), command("-XX:AOTCacheOutput=bare.aot")).await().orThrow();
        // A cache that can't be used is otherwise passed over in silence, which would flatter shaper.
        host.start(Map.of("JAVA_TOOL_OPTIONS", "-XX:AOTMode=on"), command)
                .await()
                .orThrow();
    }

    public void run() {
        host.start(Map.of(), command).await().orThrow();
    }

    private static List<String> command(String cacheOption) {
        String classPath = jarOf(Program.class) + File.pathSeparator + picocli();
        return Jvm.CLIENT.command(cacheOption, "-cp", classPath, Program.class.getName(), "--total", "10mbit");
    }

    /** The build's copy, whose classes it has made new enough for the cache to hold. */
    private static Path picocli() {
        return Lab.checkout()
                .resolve("dist/lib")
                .resolve(jarOf(CommandLine.class).getFileName());
    }

    private static Path jarOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** Reads one option and prints one line. */
    @Command(name = "bare", mixinStandardHelpOptions = true)
    public static final class Program implements Runnable {
        @Option(names = "--total")
        private String total = "none";

        public static void main(String[] arguments) {
            System.exit(new CommandLine(new Program()).execute(arguments));
        }

        @Override
        public void run() {
            System.out.println(total);
        }
    }
}
