package shaper.bench.report;

/** A bound that shaper aims for, beside what was measured. The unit follows each number as it is written. */
public record Target(String what, String bound, String figure, boolean met) {
    public static Target atMost(String what, double figure, double bound, String unit) {
        return new Target(
                what, "at most " + Numbers.format(bound) + unit, Numbers.format(figure) + unit, figure <= bound);
    }

    public static Target atLeast(String what, double figure, double bound, String unit) {
        return new Target(
                what, "at least " + Numbers.format(bound) + unit, Numbers.format(figure) + unit, figure >= bound);
    }
}
