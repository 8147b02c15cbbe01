package shaper.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class MainTest {
    @ParameterizedTest
    @CsvSource({"help, Verbs:", "help set, --per-flow"})
    void helpIsAlsoAVerb(String line, String expected) {
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            assertThat(Main.run(line.split(" "))).isZero();
        } finally {
            System.setOut(original);
        }
        assertThat(printed.toString(UTF_8)).contains(expected);
    }
}
