package shaper.core.match;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static shaper.core.rule.RuleLimits.MAX_LIST_LENGTH;
import static shaper.core.rule.RuleLimits.MAX_OVERLAP;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shaper.core.packet.FlowKey;
import shaper.core.rule.Direction;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Match;
import shaper.core.rule.PortRange;
import shaper.core.rule.Prefix;
import shaper.core.rule.Protocols;
import shaper.core.rule.Rule;

class RuleIndexTest {
    static Stream<IntFunction<Match>> stacks() {
        return Stream.of(
                _ -> Match.ALL,
                i -> match(List.of(Prefix.of(new byte[16], i)), List.of()),
                i -> match(List.of(), List.of(new PortRange(1000 - i, 1000 + i))),
                i -> match(i % 2 == 0 ? List.of(host(1)) : List.of(), List.of(new PortRange(80, 80))));
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void rulesStackOnTheSameTrafficUpToTheLimit(IntFunction<Match> matches) {
        RuleIndex<Integer> full = index(MAX_OVERLAP, matches);
        Rule oneMore = rule(MAX_OVERLAP, matches);

        assertThatExceptionOfType(InvalidRuleException.class)
                .isThrownBy(() -> full.with(oneMore, 0))
                .withMessageContainingAll("r64", "more than 64", "eth0");
        assertThat(full.without(rule(0, matches)).with(oneMore, 0).isEmpty()).isFalse();
    }

    @Test
    void rulesSideBySideDoNotStack() {
        RuleIndex<Integer> index = index(10_000, i -> match(List.of(host(i / 100)), List.of(port(i % 100))));
        assertThat(hits(index, 42, 17)).containsExactly(4217);
    }

    @Test
    void rulesForOnePortEachDoNotStackOnALongListOfAddresses() {
        List<Prefix> hosts =
                IntStream.range(0, 300).mapToObj(RuleIndexTest::host).toList();
        assertThat(hits(index(100, i -> match(hosts, List.of(port(i)))), 299, 99))
                .containsExactly(99);
    }

    @Test
    void aRuleMayHaveTheLongestListsOfBothAddressesAndPorts() {
        Match match = match(
                IntStream.range(0, MAX_LIST_LENGTH).mapToObj(i -> host(2 * i)).toList(),
                IntStream.range(0, MAX_LIST_LENGTH).mapToObj(i -> port(2 * i)).toList());
        RuleIndex<Integer> index = index(1, _ -> match);

        assertThat(hits(index, 8190, 8190)).containsExactly(0);
        assertThat(hits(index, 8190, 8189)).isEmpty();
        assertThat(hits(index, 8189, 8190)).isEmpty();
        assertThat(index.without(rule(0, _ -> match)).isEmpty()).isTrue();
    }

    private static List<Integer> hits(RuleIndex<Integer> index, int host, int port) {
        Classifier<Integer> classifier = new Classifier<>(Direction.OUT);
        classifier.classify(index, new FlowKey().set(Protocols.TCP, host(-1), 50_000, host(host), port));
        return IntStream.range(0, classifier.count())
                .mapToObj(i -> classifier.hit(i).attachment())
                .toList();
    }

    private static RuleIndex<Integer> index(int count, IntFunction<Match> matches) {
        RuleIndex<Integer> index = RuleIndex.empty();
        for (int i = 0; i < count; i++) {
            index = index.with(rule(i, matches), i);
        }
        return index;
    }

    private static Rule rule(int number, IntFunction<Match> matches) {
        return Rule.named("r" + number, "eth0").match(matches.apply(number)).build();
    }

    private static Match match(List<Prefix> addresses, List<PortRange> ports) {
        return new Match(addresses, ports, List.of());
    }

    private static Prefix host(int number) {
        return Prefix.of(ByteBuffer.allocate(4).putInt(0x0a00_0000 + number).array());
    }

    private static PortRange port(int port) {
        return new PortRange(port, port);
    }
}
