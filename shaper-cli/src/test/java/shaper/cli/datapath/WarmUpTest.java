package shaper.cli.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import shaper.core.engine.EngineCounters;
import shaper.core.schedule.DropCause;

class WarmUpTest {
    private final List<Throwable> faults = new CopyOnWriteArrayList<>();

    @Test
    void itsFramesReachTheEngineAndAreUnderstood() throws IOException {
        AtomicInteger phases = new AtomicInteger();

        EngineCounters counters = WarmUp.run(true, () -> phases.incrementAndGet() <= 28, faults::add);

        assertThat(counters.flows()).as("one for each of its ports").isEqualTo(7);
        assertThat(counters.sent()).isPositive();
        assertThat(counters.dropped().get(DropCause.MALFORMED)).isZero();
        assertThat(faults).isEmpty();
    }

    @Test
    void itSendsNothingOnceItIsNotWanted() throws IOException {
        assertThat(WarmUp.run(true, () -> false, faults::add).received()).isZero();
    }
}
