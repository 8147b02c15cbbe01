package shaper.cli.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.core.rule.Burst;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.PortRange;
import shaper.core.rule.Prefix;

class ValuesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            10.9.0.7,             10.9.0.7
            10.9.0.7/24,          10.9.0.0/24
            0.0.0.0/0,            0.0.0.0/0
            FD00:9:0::/64,        fd00:9::/64
            ::/0,                 ::/0
            ::1,                  ::1
            1:0:0:2:0:0:0:3,      1:0:0:2::3
            1:0:2:3:4:5:6:7,      1:0:2:3:4:5:6:7
            ::ffff:10.9.0.0/120,  10.9.0.0/24
            """)
    void writesAddressesInTheirShortForm(String typed, String written) {
        assertThat(AddressText.write(AddressText.read(typed))).isEqualTo(written);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"localhost", "10.1", "010.0.0.1", "10.0.0.256", "10.0.0.0/33", "fe80::1%eth0", "1::2::3", "7", ""
            })
    void refusesWhatIsNotPlainlyAnAddress(String typed) {
        assertThatThrownBy(() -> AddressText.read(typed)).isInstanceOf(InvalidRuleException.class);
    }

    @Property
    void readsBackIpv6Blocks(
            @ForAll @LongRange(min = 1) long high, @ForAll long low, @ForAll @IntRange(max = 128) int length) {
        Prefix block = new Prefix(true, high, low, length);
        assertThat(AddressText.read(AddressText.write(block))).isEqualTo(block);
    }

    @Test
    void readsListsOfPorts() {
        assertThat(MatchText.readList(List.of("80, 443,", "6881 - 6889"), MatchText::readPorts))
                .containsExactly(new PortRange(80, 80), new PortRange(443, 443), new PortRange(6881, 6889));
        assertThatThrownBy(() -> MatchText.readPorts("65536")).hasMessageContaining("0 to 65535");
        assertThatThrownBy(() -> MatchText.readPorts("9-1")).hasMessageContaining("write 1-9");
    }

    @Test
    void aBlankListIsNotTakenToMatchEverything() {
        assertThatThrownBy(() -> MatchText.readList(List.of(""), MatchText::readPorts))
                .hasMessageContaining("empty");
        assertThat(MatchText.readList(List.of("none"), MatchText::readPorts)).isEmpty();
    }

    @Test
    void icmpMeansBothFamiliesAndANumberOnlyItself() {
        assertThat(MatchText.writeProtocols(MatchText.readProtocol("ICMP"))).containsExactly("icmp");
        assertThat(MatchText.writeProtocols(MatchText.readProtocol("58"))).containsExactly("58");
        assertThat(Traffic.read(List.of("icmp", "::1", "::2")).protocol()).isEqualTo(58);
    }

    @Test
    void tellsABurstsSizeFromItsTime() {
        assertThat(SizeText.readBurst("1MB")).isEqualTo(new Burst.Size(1_000_000));
        assertThat(SizeText.readBurst("64KiB")).isEqualTo(new Burst.Size(65_536));
        assertThat(SizeText.readBurst("3000")).isEqualTo(new Burst.Size(3000));
        assertThat(SizeText.readBurst("200ms")).isEqualTo(new Burst.Time(200_000_000));
        assertThatThrownBy(() -> SizeText.readBurst("1m")).hasMessageContaining("1MB or 200ms");
        assertThatThrownBy(() -> SizeText.readBurst("1Mb")).hasMessageContaining("write 1MB");
    }

    @Test
    void readsTimes() {
        assertThat(TimeText.readNs("1h30m")).isEqualTo(Duration.ofMinutes(90).toNanos());
        assertThat(TimeText.readNs("1.5 s")).isEqualTo(1_500_000_000L);
        for (String typed : List.of("30", "0s", "-1s", "366d", "soon")) {
            assertThatThrownBy(() -> TimeText.readNs(typed)).isInstanceOf(InvalidRuleException.class);
        }
    }

    @Property
    void readsBackTimes(@ForAll @LongRange(min = 1, max = 31_536_000_000_000_000L) long ns) {
        assertThat(TimeText.readNs(TimeText.write(ns))).isEqualTo(ns);
    }

    @ParameterizedTest
    @ValueSource(strings = {"192.0.2.7", "192.0.2.7:443", "fd00::7", "[fd00::7]:443"})
    void readsBackEndpoints(String typed) {
        assertThat(Endpoint.read(typed).write()).isEqualTo(typed);
    }

    @Test
    void repeatsBadInputHarmlesslyAndBriefly() {
        assertThat(Text.quote("a\u001b[2J\n\u202eb")).isEqualTo("'a\\u001b[2J\\u000a\\u202eb'");
        assertThat(Text.quote("x".repeat(10_000))).hasSizeLessThan(70);
    }
}
