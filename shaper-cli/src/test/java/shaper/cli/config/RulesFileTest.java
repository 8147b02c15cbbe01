package shaper.cli.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;

class RulesFileTest {
    static final String SAMPLE = """
            dev = "eth0"

            [rule.guests]
            dev = "lan0"
            addr = ["10.9.0.0/24", "fd00:9::/64"]
            port = [80, "6881-6889"]
            proto = "udp,tcp"
            per-flow = 125000
            per-host = ["5mbit", "in=500pkt/s"]
            total = "in=10mbit,out=40mbit"
            min = "1MB/s"
            priority = "low"
            burst = "200ms"
            police = true
            charge = "wire"
            overhead = 18

            [rule.monitoring]
            addr = "192.0.2.10"
            port = 9100
            exempt = true
            """;

    static List<Rule> read(byte[] content) throws IOException {
        return RulesFile.load("f.toml", new ByteArrayInputStream(content)).rules();
    }

    static List<Rule> read(String text) throws IOException {
        return read(text.getBytes(UTF_8));
    }

    static String export(List<Rule> rules) {
        StringWriter text = new StringWriter();
        RulesFileWriter.write(rules, new PrintWriter(text));
        return text.toString();
    }

    @Test
    void readsEveryOption() throws IOException {
        List<Rule> rules = read(SAMPLE);
        assertThat(rules.stream().map(RuleLine::write))
                .containsExactly(
                        "guests dev=lan0 addr=10.9.0.0/24 addr=fd00:9::/64 port=80 port=6881-6889 proto=tcp proto=udp"
                                + " per-flow=1mbit per-host=5mbit per-host=in=500pkt/s total=in=10mbit,out=40mbit"
                                + " min=8mbit priority=low burst=200ms police=true charge=wire overhead=18",
                        "monitoring dev=eth0 addr=192.0.2.10 port=9100 exempt=true");
        for (RuleOption option : RuleOption.values()) {
            assertThat(rules)
                    .as(option.key())
                    .anyMatch(rule -> !option.write(rule).isEmpty());
        }
    }

    @Test
    void readsBackTheFileAndTheLineThatItWrites() throws IOException {
        List<Rule> rules = read(SAMPLE + "[rule.7]\ndev = 'a\"b\\c'\n[rule.digits]\ndev = '007'");
        assertThat(read(export(rules))).isEqualTo(rules);
        assertThat(rules.stream().map(RuleLine::write).map(RuleLine::read)).isEqualTo(rules);
    }

    @Test
    void aFileFromWindowsOrTypedLooselyReadsLikeACleanOne() throws IOException {
        String loose = "\uFEFF"
                + SAMPLE.replace("\n", " \t\r\n  ")
                        .replace("\"5mbit\"", "\" 5 Mbit/s \"")
                        .replace("\"low\"", "'Low'")
                        .replace("\"lan0\"", "\"lan0 \"");
        assertThat(read(loose)).isEqualTo(read(SAMPLE));
        assertThat(read(SAMPLE.replace('\n', '\r').replace(' ', '\u00a0'))).isEqualTo(read(SAMPLE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            per_host = "1mbit"      | line 5: rule b: unknown key 'per_host'; the nearest known key is per-host
            total = "10M"           | line 5: rule b: total: '10M' has no clear unit
            total = 10mbit          | line 5: Unexpected 'mbit'
            total = 1.000           | line 5: rule b: a number with a point
            total = { in = "1mbit" }| line 5: rule b: write the value as on the command line
            port = 2                | line 5: port previously defined at line 4
            addr = []               | line 5: rule b: addr: the list is empty
            total = []              | line 5: rule b: total: the list is empty
            rate = "1mbit"          | line 5: rule b: unknown key 'rate'; give a rate as total
            proto = "icmp"          | line 3: rule b: only tcp and udp have ports
            [rule.a]                | line 5: rule.a previously defined at line 1
            [rule."a b"]            | line 5: rule 'a b': a rule's name is
            [rules.c]               | line 5: unknown key 'rules'; the nearest known key is rule
            """)
    void anErrorNamesTheLine(String fifthLine, String error) {
        assertThatThrownBy(() -> read("[rule.a]\nport = 1\n[rule.b]\nport = 1\n" + fifthLine + "\n\n\n[rule.z]\n"))
                .isInstanceOf(InvalidRuleException.class)
                .hasMessageStartingWith("f.toml " + error);
    }

    @Test
    void refusesAnotherEncodingByName() {
        assertThatThrownBy(() -> read(SAMPLE.getBytes(UTF_16))).hasMessageContaining("save it as UTF-8");
    }

    @Test
    void stopsReadingAnEndlessFile() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return ' ';
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                Arrays.fill(bytes, offset, offset + length, (byte) ' ');
                return length;
            }
        };
        assertThatThrownBy(() -> RulesFile.load("f", endless)).hasMessageContaining("limit of 64 MiB");
    }
}
