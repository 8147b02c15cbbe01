package shaper.lab.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;

/** A copy of shaper under a prefix, run with an empty environment but for a PATH that has no Java on it. */
record Installed(Lab lab, Path prefix) {
    /** What {@code scripts/package} left. */
    static Path builtPackage(String glob) throws IOException {
        Path packages = Lab.checkout().resolve("dist/packages");
        assertThat(packages).as("run scripts/package first").isDirectory();
        try (DirectoryStream<Path> found = Files.newDirectoryStream(packages, glob)) {
            return found.iterator().next();
        }
    }

    /** A shell line that becomes {@code shaper}, with these variables set. */
    String command(String variables, String arguments) {
        lab.run(
                "sh",
                "-ec",
                "mkdir -p path; ln -sf \"$(command -v readlink)\" \"$0/bin/shaper\" path/",
                prefix.toString());
        return "env -i PATH='%s' %s shaper %s".formatted(lab.directory().resolve("path"), variables, arguments);
    }

    String shaper(Host host, String arguments) {
        return host.sh(command("", arguments));
    }

    Job startDaemon(Host host, String arguments) {
        return Host.awaitDaemon(host.startSh("exec " + command("", "daemon " + arguments)));
    }

    void assertShapes() {
        Pair link = lab.pair();
        Job daemon = startDaemon(link.near(), Pair.DEV);
        shaper(link.near(), "set link --total 20mbit");

        assertRate(link, 20e6);
        assertThat(shaper(link.near(), "status")).contains("link");
        // With AOTMode=on, a start-up cache that the copying made stale is an error.
        link.near().sh(command("JDK_JAVA_OPTIONS=-XX:AOTMode=on", "--version"));
        assertThat(ProcessHandle.of(daemon.pid()).orElseThrow().info().command().orElseThrow())
                .startsWith(prefix.toString());
        assertThat(List.of(
                        "share/man/man1/shaper-set.1.gz",
                        "share/bash-completion/completions/shaper",
                        "lib/systemd/system/shaper.service"))
                .allSatisfy(file -> assertThat(prefix.resolve(file)).isNotEmptyFile());
    }

    static void assertRate(Pair link, double bitsPerSecond) {
        assertThat(link.iperf().seconds(2).run().bitsPerSecond()).isCloseTo(bitsPerSecond, withinPercentage(10));
    }
}
