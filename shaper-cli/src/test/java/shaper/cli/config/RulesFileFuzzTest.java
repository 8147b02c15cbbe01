package shaper.cli.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;
import shaper.cli.Mutations;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;

class RulesFileFuzzTest {
    static Stream<byte[]> seeds() {
        return Mutations.ofText(RulesFileTest.SAMPLE, "rule = { a = { total = '''1mbit''', burst = 0x10 } } # c");
    }

    @MethodSource("seeds")
    @FuzzTest
    void aFileReadsBackOrIsRefusedByName(byte[] input) throws IOException {
        List<Rule> rules;
        try {
            rules = RulesFileTest.read(input);
        } catch (InvalidRuleException e) {
            assertThat(e.getMessage()).startsWith("f.toml");
            return;
        }
        assertThat(RulesFileTest.read(RulesFileTest.export(rules))).isEqualTo(rules);
        assertThat(rules.stream().map(RuleLine::write).map(RuleLine::read).toList())
                .isEqualTo(rules);
    }
}
