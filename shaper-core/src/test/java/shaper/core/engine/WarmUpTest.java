package shaper.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import shaper.core.schedule.DropCause;

class WarmUpTest {
    @Test
    void itsFramesAreUnderstoodAndBothPassAndQueue() {
        EngineCounters counters = WarmUp.run(ByteBuffer::allocateDirect);

        assertThat(counters.flows()).as("one for each of its ports").isEqualTo(7);
        assertThat(counters.sent()).as("far more segments than frames").isGreaterThan(100_000);
        assertThat(counters.dropped().get(DropCause.QUEUE_DELAY)).isPositive();
        assertThat(counters.overloadDrops()).isZero();
    }
}
