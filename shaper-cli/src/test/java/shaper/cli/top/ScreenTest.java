package shaper.cli.top;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ScreenTest {
    @Test
    void aGraphShowsTheLatestSecondsAgainstTheTotalOrThePeak() {
        List<Long> rates = List.of(800L, 0L, 1L, 200L, 400L);
        assertThat(Screen.graph(rates, 800, 4)).isEqualTo(" \u2581\u2582\u2584");
        assertThat(Screen.graph(rates, 0, 2)).isEqualTo("\u2584\u2588");
        assertThat(Screen.graph(rates, 100, 1)).isEqualTo("\u2588");
        assertThat(Screen.graph(rates, 0, -5)).isEmpty();
    }
}
