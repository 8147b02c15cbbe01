package shaper.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
    private static final Metric RATE = Metric.of("Rate", "peer");
    private static final String TEXT = """
            Before
            <!-- begin targets --><!-- end targets -->
            <!-- begin machine --><!-- end machine -->
            <!-- begin speed -->stale<!-- end speed -->
            After
            """;

    @TempDir
    Path folder;

    @Test
    void showsKeptFiguresBetweenItsMarkers() throws Exception {
        Path file = Files.writeString(folder.resolve("page.md"), TEXT);
        Samples samples = new Samples("two cores", "today");
        List.of(9.0, 1.0, 2.0).forEach(value -> samples.add(RATE, "work", Samples.SHAPER, value));
        samples.add(RATE, "work", "peer", 4);
        new Page(file).keep("speed", samples);

        String first = redraw(file);

        assertThat(first.replaceAll(" +", " "))
                .startsWith("Before\n")
                .endsWith("After\n")
                .doesNotContain("stale")
                .contains("| work | 2 (1 to 9) | 4 | 0.5 |")
                .contains("| Speed | at least 0.9× | 0.5× | **missed** |")
                .contains("- two cores; today: speed.");
        assertThat(redraw(file)).isEqualTo(first);
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(folder.resolve("performance/rate.svg").toFile())
                        .getElementsByTagName("polyline")
                        .getLength())
                .isEqualTo(2);
    }

    @Test
    void leavesAPageWithoutItsMarkersAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("page.md"), "Only prose");
        assertThatIOException().isThrownBy(() -> redraw(file)).withMessageContaining("<!-- begin speed -->");
        assertThat(file).hasContent("Only prose");
    }

    private static String redraw(Path file) throws IOException {
        Page page = new Page(file);
        page.show(
                "speed",
                samples -> List.of(Target.atLeast("Speed", samples.ratio(RATE, "work", "peer"), 0.9, "×")),
                List.of(new Plot("rate", "Rate", RATE, 1)));
        page.write();
        return Files.readString(file);
    }
}
