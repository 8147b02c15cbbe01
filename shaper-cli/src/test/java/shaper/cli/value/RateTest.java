package shaper.cli.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import shaper.core.rule.Direction;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rates;
import shaper.core.rule.Unit;

class RateTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1250000      | 1250000
            1_250_000    | 1250000
            1250000B/s   | 1250000
            1.25e6       | 1250000
            10MB/s       | 10000000
            10 MB/s      | 10000000
            10MB         | 10000000
            10MBps       | 10000000
            10mbyte/s    | 10000000
            10MiB/s      | 10485760
            500kB/s      | 500000
            500KB/s      | 500000
            1.5GB/s      | 1500000000
            10mbit       | 1250000
            10Mbit       | 1250000
            10MBIT       | 1250000
            10Mbit/s     | 1250000
            10 Mbits/sec | 1250000
            ' 10mbit '   | 1250000
            10\u00a0Mbit | 1250000
            10Mbps       | 1250000
            10Mb/s       | 1250000
            64kbps       | 8000
            64kbit       | 8000
            0.5mbit      | 62500
            .5mbit       | 62500
            2.5Gbps      | 312500000
            10kibit      | 1280
            100gbit      | 12500000000
            4294967296   | 4294967296
            1tbit        | 125000000000
            """)
    void readsEachSpelling(String typed, long bytesPerSecond) {
        assertThat(Rate.read(typed)).isEqualTo(new Rate(Unit.BYTES, bytesPerSecond));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10M                  | 10mbit for bits or 10MB/s for bytes
            10mbps               | bytes to tc and bits to others; write 10mbit for bits or 10MB/s for bytes
            10mb/s               | 10mbit for bits or 10MB/s for bytes
            10MBPS               | 10mbit for bits or 10MB/s for bytes
            1.250                | no clear unit
            1,5mbit              | write 1.5mbit
            1,000                | a decimal or a thousands comma
            1,250,000            | write 1250000
            0                    | none to clear a limit, or --exempt
            -1mbit               | 1 B/s to 1 Tbit/s
            7bit                 | 1 B/s to 1 Tbit/s
            2tbit                | 1 B/s to 1 Tbit/s
            99999999999999999999 | 1 B/s to 1 Tbit/s
            1.5pkt/s             | not a whole number
            NaN                  | like 10mbit
            fast                 | like 10mbit
            10mbit/min           | like 10mbit
            ''                   | like 10mbit
            """)
    void refusesWithTheCure(String typed, String cure) {
        assertThatThrownBy(() -> Rate.read(typed))
                .isInstanceOf(InvalidRuleException.class)
                .hasMessageContaining(cure);
    }

    @Test
    void countsPacketsAndConnections() {
        assertThat(Rate.read("100pkt/s")).isEqualTo(new Rate(Unit.PACKETS, 100));
        assertThat(Rate.read("1.5kpps")).isEqualTo(new Rate(Unit.PACKETS, 1500));
        assertThat(Rate.read("5conn/s")).isEqualTo(new Rate(Unit.CONNECTIONS, 5));
    }

    @Test
    void describesExactlyInBytesAndBits() {
        assertThat(Rate.read("1250000").describe()).isEqualTo("1.25 MB/s (10 Mbit/s)");
        assertThat(Rate.read("4295092296").describe()).isEqualTo("4.295092296 GB/s (34.360738368 Gbit/s)");
        assertThat(Rate.measured(124_990)).isEqualTo("1 Mbit/s");
    }

    @Property
    void readsBackWhatItWrites(@ForAll @LongRange(min = 1, max = 125_000_000_000L) long bytesPerSecond) {
        Rate rate = new Rate(Unit.BYTES, bytesPerSecond);
        assertThat(Rate.read(rate.write())).isEqualTo(rate);
    }

    @Test
    void changesOnlyTheDirectionAndUnitGiven() {
        Rates start = RatesText.read(List.of("8mbit", "500pkt/s")).apply(Rates.NONE);
        assertThat(RatesText.write(RatesText.read(List.of("in=16mbit")).apply(start)))
                .containsExactly("in=16mbit,out=8mbit", "500pkt/s");
        assertThat(RatesText.write(RatesText.read(List.of("in=none")).apply(start)))
                .containsExactly("out=8mbit", "out=500pkt/s");
        assertThat(RatesText.read(List.of("none")).apply(start)).isEqualTo(Rates.NONE);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"in=8mbit,out=16mbit", "IN = 8mbit , OUT = 16mbit", "out=16mbit in=8mbit"})
    void takesDirectionsLooselyTyped(String typed) {
        Rates rates = RatesText.read(List.of(typed)).apply(Rates.NONE);
        assertThat(rates.get(Direction.IN, Unit.BYTES)).isEqualTo(1_000_000);
        assertThat(rates.get(Direction.OUT, Unit.BYTES)).isEqualTo(2_000_000);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"in=5mbit,in=2mbit", "up=5mbit", "in=5mbit,500pkt/s", "in=1,5mbit", "in="})
    void refusesDoubtfulDirections(String typed) {
        assertThatThrownBy(() -> RatesText.read(List.of(typed))).isInstanceOf(InvalidRuleException.class);
    }
}
