package shaper.bench.rig;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import shaper.lab.Lab;

/** The launcher's two sets of JVM options, so that a peer written in Java runs as shaper does. */
public enum Jvm {
    CLIENT("client.options"),
    DAEMON("daemon.options");

    private final String fileName;

    Jvm(String fileName) {
        this.fileName = fileName;
    }

    /** One argument of {@code java} that stands for all the options. */
    public String options() {
        return "@" + Lab.checkout().resolve("dist/lib").resolve(fileName);
    }

    List<String> command(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.concat(Stream.of(java, options()), Stream.of(arguments)).toList();
    }
}
