package shaper.cli.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PaceTest {
    private static final long TURN_NS = 200_000;

    private final Pace pace = new Pace();
    private long bytes;
    private long nowNs = 1_000_000_000;

    @Test
    void followsTheRateUpAndDown() {
        assertThat(fastTurnsOf100(1)).isZero();
        assertThat(fastTurnsOf100(3)).isGreaterThan(80);
        assertThat(fastTurnsOf100(3)).isEqualTo(100);
        assertThat(fastTurnsOf100(1)).isLessThan(20);
        assertThat(fastTurnsOf100(1)).isZero();
    }

    @Test
    void aPauseEndsIt() {
        fastTurnsOf100(10);
        assertThat(pace.isFast(bytes, nowNs + 100 * TURN_NS)).isFalse();
    }

    private int fastTurnsOf100(int gigabitsPerSecond) {
        int fast = 0;
        for (int turn = 0; turn < 100; turn++) {
            nowNs += TURN_NS;
            bytes += gigabitsPerSecond * TURN_NS / Byte.SIZE;
            fast += pace.isFast(bytes, nowNs) ? 1 : 0;
        }
        return fast;
    }
}
