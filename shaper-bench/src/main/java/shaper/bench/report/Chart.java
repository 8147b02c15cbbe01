package shaper.bench.report;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Draws a {@link Plot} as SVG: a line through each contender's medians, and a whisker over its rounds. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int HEIGHT = 360;
    private static final int LEFT = 70;
    private static final int RIGHT = WIDTH - 140;
    private static final int TOP = 50;
    private static final int BOTTOM = HEIGHT - 40;

    /** Contenders are set slightly apart, so that equal figures don't hide each other. */
    private static final int STAGGER = 6;

    /** From Okabe and Ito's palette, which stays distinct to colour-blind readers. */
    private static final Map<String, String> COLOURS = Map.of(
            Samples.SHAPER,
            "#0072b2",
            "tbf",
            "#009e73",
            "default htb",
            "#cc79a7",
            "tuned htb",
            "#d55e00",
            "relay",
            "#e69f00");

    private final StringBuilder svg = new StringBuilder();
    private final Plot plot;
    private final Samples samples;
    private final List<String> works;
    private final List<Double> ticks;

    private Chart(Plot plot, Samples samples) {
        this.plot = plot;
        this.samples = samples;
        works = samples.works(plot.metric());
        DoubleSummaryStatistics range = samples.series().stream()
                .filter(series -> series.metric().equals(plot.metric()))
                .flatMap(series -> series.rounds().stream())
                .mapToDouble(this::height)
                .summaryStatistics();
        ticks = plot.isLogarithmic() ? decades(range) : stepsFromZero(range.getMax());
    }

    private static List<Double> decades(DoubleSummaryStatistics exponents) {
        return IntStream.rangeClosed((int) Math.floor(exponents.getMin()), (int) Math.floor(exponents.getMax()) + 1)
                .mapToObj(exponent -> Math.pow(10, exponent))
                .toList();
    }

    private static List<Double> stepsFromZero(double highest) {
        double decade = Math.pow(10, Math.floor(Math.log10(highest)));
        double step = highest < 4 * decade ? decade / 2 : decade;
        return IntStream.rangeClosed(0, (int) (highest / step) + 1)
                .mapToObj(i -> i * step)
                .toList();
    }

    static String draw(Plot plot, Samples samples) {
        return new Chart(plot, samples).draw();
    }

    private String draw() {
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
                WIDTH, HEIGHT);
        add("<rect width='100%%' height='100%%' fill='white'/>");
        add("<text x='%d' y='28' font-size='15' font-weight='bold'>%s</text>", LEFT, plot.title());
        drawAxes();
        List<String> contenders = samples.contenders(plot.metric());
        for (int i = 0; i < contenders.size(); i++) {
            String colour = COLOURS.getOrDefault(contenders.get(i), "#666666");
            add("<g stroke='%s' fill='%s'>", colour, colour);
            drawContender(contenders.get(i), (i - (contenders.size() - 1) / 2.0) * STAGGER);
            add("<circle cx='%d' cy='%d' r='4'/>", RIGHT + 24, TOP + 20 * i + 6);
            add("</g>");
            add("<text x='%d' y='%d'>%s</text>", RIGHT + 36, TOP + 20 * i + 10, contenders.get(i));
        }
        add("</svg>");
        return svg.toString();
    }

    private void drawAxes() {
        for (double tick : ticks) {
            add("<path d='M%d %.1fH%d' stroke='#dddddd'/>", LEFT, y(tick), RIGHT);
            add("<text x='%d' y='%.1f' text-anchor='end'>%s</text>", LEFT - 8, y(tick) + 4, Numbers.format(tick));
        }
        for (String work : works) {
            add("<text x='%.1f' y='%d' text-anchor='middle'>%s</text>", x(work), BOTTOM + 22, work);
        }
    }

    private void drawContender(String contender, double shift) {
        List<Series> points = works.stream()
                .flatMap(work -> samples.find(plot.metric(), work, contender).stream())
                .toList();
        StringBuilder line = new StringBuilder();
        for (Series point : points) {
            double x = x(point.work()) + shift;
            DoubleSummaryStatistics whisker =
                    point.rounds().stream().mapToDouble(this::y).summaryStatistics();
            add("<path d='M%.1f %.1fV%.1f'/>", x, whisker.getMin(), whisker.getMax());
            add("<circle cx='%.1f' cy='%.1f' r='3.5'/>", x, y(point.median()));
            line.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y(point.median())));
        }
        add("<polyline points='%s' fill='none' stroke-width='%d'/>", line, contender.equals(Samples.SHAPER) ? 3 : 1);
    }

    private double x(String work) {
        return LEFT + (RIGHT - LEFT) * (works.indexOf(work) + 0.5) / works.size();
    }

    private double y(double value) {
        double lowest = height(ticks.getFirst());
        return BOTTOM - (BOTTOM - TOP) * (height(value) - lowest) / (height(ticks.getLast()) - lowest);
    }

    private double height(double value) {
        return plot.isLogarithmic() ? Math.log10(Math.max(Math.abs(value), plot.floor())) : value;
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
