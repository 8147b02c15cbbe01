package shaper.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.json.JsonMapper;

/**
 * The performance page. Only the text between {@code <!-- begin NAME -->} and {@code <!-- end NAME -->} is replaced.
 * Each section's figures and plots are kept in a folder beside it, so that one section can be measured again alone.
 */
public final class Page {
    private static final String FOLDER = "performance";

    private final Path file;
    private final Path folder;
    private final List<Target> targets = new ArrayList<>();
    private final Map<String, List<String>> sectionsByMachine = new LinkedHashMap<>();
    private String text;

    public Page(Path file) throws IOException {
        this.file = file;
        folder = Files.createDirectories(file.resolveSibling(FOLDER));
        text = Files.readString(file);
    }

    public void keep(String section, Samples samples) throws IOException {
        String json = JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(samples);
        Files.writeString(figuresOf(section), json + "\n");
    }

    /** Fills in a section from the figures that are kept for it. */
    public void show(String section, Function<Samples, List<Target>> judge, List<Plot> plots) throws IOException {
        if (!Files.exists(figuresOf(section))) {
            replace(section, "Not measured. Run `scripts/bench " + section + "`.\n");
            return;
        }
        Samples samples = JsonMapper.shared().readValue(figuresOf(section), Samples.class);
        StringBuilder block = new StringBuilder();
        for (Plot plot : plots) {
            Files.writeString(folder.resolve(plot.name() + ".svg"), Chart.draw(plot, samples));
            block.append("![%s](%s/%s.svg)\n\n".formatted(plot.title(), FOLDER, plot.name()));
        }
        replace(section, block + Tables.figures(samples));
        targets.addAll(judge.apply(samples));
        sectionsByMachine
                .computeIfAbsent(samples.machine() + "; " + samples.date(), _ -> new ArrayList<>())
                .add(section);
    }

    /** Sums up the sections that were shown, and saves the page. */
    public void write() throws IOException {
        StringBuilder machines = new StringBuilder();
        sectionsByMachine.forEach(
                (machine, sections) -> machines.append("- %s: %s.\n".formatted(machine, String.join(", ", sections))));
        replace("machine", machines.toString());
        replace("targets", Tables.targets(targets));
        Files.writeString(file, text);
    }

    private Path figuresOf(String section) {
        return folder.resolve(section + ".json");
    }

    private void replace(String name, String block) throws IOException {
        String begin = "<!-- begin " + name + " -->";
        String end = "<!-- end " + name + " -->";
        int from = text.indexOf(begin);
        int to = text.indexOf(end);
        if (from < 0 || to < from) {
            throw new IOException(file + " needs the lines " + begin + " and " + end);
        }
        text = text.substring(0, from) + begin + "\n\n" + block + "\n" + text.substring(to);
    }
}
