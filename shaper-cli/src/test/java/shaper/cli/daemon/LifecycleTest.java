package shaper.cli.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LifecycleTest {
    @Test
    @Timeout(60)
    void aThreadThatDiesEndsTheProcessWithStatusOneAfterItHasClosed() throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Dying.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(output).containsSubsequence("stopping after a fault", "a broken loop", "closed");
        assertThat(process.waitFor()).isEqualTo(1);
    }

    static final class Dying {
        static void main() {
            Lifecycle lifecycle = new Lifecycle();
            Thread.ofPlatform().start(() -> {
                throw new IllegalStateException("a broken loop");
            });
            int status = lifecycle.awaitStop();
            System.err.println("closed");
            lifecycle.end(status);
        }

        private Dying() {}
    }
}
