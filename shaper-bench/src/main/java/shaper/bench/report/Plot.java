package shaper.bench.report;

/**
 * A picture of one metric: work across, and the figure's size upwards on a logarithmic scale.
 *
 * @param name the file's, without its ending
 * @param floor figures smaller than this are drawn at it
 */
public record Plot(String name, String title, Metric metric, double floor) {}
