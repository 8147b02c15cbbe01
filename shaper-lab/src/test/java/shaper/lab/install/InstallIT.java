package shaper.lab.install;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import shaper.lab.Lab;
import shaper.lab.WithLab;

@WithLab
class InstallIT {
    @Test
    void installsFromAFreshCopyThatIsThenDeleted(Lab lab) {
        String script = """
                mkdir 'fresh copy'
                tar -C "$0" --exclude=target --exclude=./dist --exclude=./.git --exclude=./.tools -c . | tar -C 'fresh copy' -x
                'fresh copy/scripts/install' --prefix 'my tools'
                rm -r 'fresh copy'
                """;
        lab.start(
                        Map.of("JAVA_HOME", System.getProperty("java.home")),
                        List.of("sh", "-ec", script, Lab.checkout().toString()))
                .await(Duration.ofMinutes(10))
                .orThrow();

        new Installed(lab, lab.directory().resolve("my tools")).assertShapes();
    }
}
