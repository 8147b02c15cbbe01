package shaper.bench.section;

import java.util.List;
import shaper.bench.report.Plot;
import shaper.bench.report.Samples;
import shaper.bench.report.Target;

/** Measurements that belong together, and the targets that they decide. */
public interface Section {
    /** Gives every contender one turn at every kind of work. */
    void measureRound(Effort effort, Samples samples);

    default int fullRounds() {
        return 3;
    }

    List<Target> targets(Samples samples);

    default List<Plot> plots() {
        return List.of();
    }
}
