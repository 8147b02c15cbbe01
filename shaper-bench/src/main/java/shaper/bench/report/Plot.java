package shaper.bench.report;

/**
 * A picture of one metric: work across, and the figure upwards.
 *
 * @param name the file's, without its ending
 * @param floor zero for a linear scale. Otherwise sizes are drawn on a logarithmic one, and none lower than this
 */
public record Plot(String name, String title, Metric metric, double floor) {
    boolean isLogarithmic() {
        return floor > 0;
    }
}
