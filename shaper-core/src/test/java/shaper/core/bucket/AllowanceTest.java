package shaper.core.bucket;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import shaper.core.rule.Burst;
import shaper.core.rule.RuleLimits;
import shaper.core.rule.Unit;

class AllowanceTest {
    @ParameterizedTest
    @CsvSource({
        "1, false, 1514, 3028",
        "1, true, 1514, 3028",
        "12500000, false, 12500, 12500",
        "12500000, true, 12500, 1250000",
        "125000000000, false, 72672, 125000000"
    })
    void theDefaultBurstIs1MsOr100MsWhenPolicingAndAtLeastTwoFrames(long rate, boolean police, long piece, long burst) {
        assertThat(Allowance.of(Unit.BYTES, rate, null, police)).isEqualTo(new Allowance(rate, piece, burst + piece));
    }

    @Test
    void aGivenBurstIsKeptFromTheSmallestToTheLargest() {
        assertThat(Allowance.of(Unit.BYTES, 1000, new Burst.Size(1), false).depth())
                .isEqualTo(1 + 1514);
        assertThat(Allowance.of(Unit.BYTES, 125_000_000_000L, new Burst.Time(RuleLimits.MAX_BURST_NS), false)
                        .depth())
                .isEqualTo(125_000_000_000L * 3600 + 72_672);
    }

    @Test
    void packetsBurstForOneSecondUnlessGivenATimeAndNeverByLessThanOne() {
        assertThat(packets(null)).isEqualTo(100);
        assertThat(packets(new Burst.Size(5))).isEqualTo(100);
        assertThat(packets(new Burst.Time(200_000_000))).isEqualTo(20);
        assertThat(packets(new Burst.Time(1))).isEqualTo(1);
    }

    private static double packets(Burst burst) {
        return (double) Allowance.of(Unit.PACKETS, 100, burst, false).depth() / Allowance.PARTS;
    }
}
