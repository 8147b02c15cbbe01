package shaper.cli.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;
import shaper.cli.Mutations;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rates;

class RateFuzzTest {
    static Stream<byte[]> seeds() {
        return Mutations.ofText("in=1.5MB/s,out=10 Mbits/sec", "1_250_000", "100pkt/s", "out=none", "1,5e3kibit");
    }

    @MethodSource("seeds")
    @FuzzTest
    void aRateReadsBackOrIsRefusedInOneLine(byte[] input) {
        Rates rates;
        try {
            rates = RatesText.read(List.of(new String(input, UTF_8))).apply(Rates.NONE);
        } catch (InvalidRuleException e) {
            assertThat(e.getMessage()).isEqualTo(Text.printable(e.getMessage())).hasSizeLessThan(1000);
            return;
        }
        // No rates are written as no option at all.
        List<String> written = RatesText.write(rates);
        Rates readBack =
                written.isEmpty() ? Rates.NONE : RatesText.read(written).apply(Rates.NONE);
        assertThat(readBack).isEqualTo(rates);
    }
}
