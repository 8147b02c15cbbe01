package shaper.core.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Collections;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuleTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "a b", "a.b", "a\n", "caf\u00e9", "\u001b[2J", "../x"})
    void aNameThatWouldNeedEscapingIsRefused(String name) {
        assertRefused(() -> Rule.named(name, "eth0").build(), "letters, digits, _ and -");
    }

    @ParameterizedTest
    @EnumSource
    void anExemptRuleHasNoRate(Scope scope) {
        assertRefused(
                () -> rule().exempt(true)
                        .rates(scope, Rates.both(Unit.BYTES, 1))
                        .build(),
                "drop exempt");
    }

    @Test
    void optionsThatContradictEachOtherAreRefusedWithTheCure() {
        List<PortRange> web = List.of(new PortRange(80, 80));
        assertRefused(() -> rule().exempt(true).priority(Priority.LOW).build(), "drop exempt");
        assertRefused(
                () -> rule().rates(Scope.PER_FLOW, Rates.both(Unit.CONNECTIONS, 1))
                        .build(),
                "per-host or total");
        assertRefused(() -> rule().rates(Scope.MIN, Rates.both(Unit.PACKETS, 1)).build(), "bits or bytes");
        assertRefused(() -> new Match(List.of(), web, List.of(Protocols.ICMP)), "drop port or proto");
        assertRefused(() -> new PortRange(90, 80), "write 80-90");
    }

    @Test
    void aValueJustPastItsBoundIsRefused() {
        assertRefused(() -> Rule.checkName("a".repeat(65)), "1 to 64");
        assertRefused(() -> rule().overheadBytes(1025).build(), "0 to 1024");
        assertRefused(() -> rule().overheadBytes(-1).build(), "0 to 1024");
        assertRefused(() -> Rates.both(Unit.BYTES, 125_000_000_001L), "a rate must be");
        assertRefused(() -> Rates.both(Unit.PACKETS, -1), "a rate must be");
        assertRefused(() -> new PortRange(0, 65_536), "0 to 65535");
        assertRefused(() -> Prefix.of(new byte[4], 33), "0 to 32");
        assertRefused(() -> Prefix.of(new byte[16], 129), "0 to 128");
        assertRefused(() -> new Match(List.of(), List.of(), List.of(256)), "0 to 255");
        assertRefused(() -> new Match(List.of(), List.of(), Collections.nCopies(4097, 6)), "the limit is 4096");
        assertRefused(() -> new Burst.Size(0), "1 B to 1 TB");
        assertRefused(() -> new Burst.Time(RuleLimits.MAX_BURST_NS + 1), "1 hour");
    }

    @Test
    void aRuleWithEveryOptionAtItsBoundSurvivesItsBuilder() {
        Rule rule = Rule.named("a".repeat(64), "eth0")
                .match(new Match(List.of(Prefix.of(new byte[16])), List.of(new PortRange(0, 65_535)), List.of(6, 255)))
                .rates(Scope.PER_FLOW, Rates.both(Unit.PACKETS, 1))
                .rates(Scope.PER_HOST, Rates.both(Unit.CONNECTIONS, 2))
                .rates(Scope.TOTAL, Rates.both(Unit.BYTES, 125_000_000_000L))
                .rates(Scope.MIN, Rates.both(Unit.BYTES, 1))
                .priority(Priority.HIGH)
                .burst(new Burst.Size(RuleLimits.MAX_BURST_BYTES))
                .police(true)
                .charge(Charge.WIRE)
                .overheadBytes(1024)
                .build();
        assertThat(rule.toBuilder().build()).isEqualTo(rule);
    }

    @Test
    void aRateChangesOnlyItsOwnDirectionAndUnit() {
        Rates rates =
                Rates.both(Unit.BYTES, 5).with(Direction.IN, Unit.PACKETS, 7).with(Direction.IN, Unit.BYTES, 0);
        assertThat(rates)
                .isEqualTo(Rates.NONE.with(Direction.OUT, Unit.BYTES, 5).with(Direction.IN, Unit.PACKETS, 7));
        assertThat(rates.get(Direction.OUT, Unit.PACKETS)).isZero();
        assertThat(rates.get(Direction.OUT, Unit.BYTES)).isEqualTo(5);
    }

    private static RuleBuilder rule() {
        return Rule.named("a", "eth0");
    }

    private static void assertRefused(ThrowingCallable attempt, String words) {
        assertThatExceptionOfType(InvalidRuleException.class)
                .isThrownBy(attempt)
                .withMessageContaining(words);
    }
}
