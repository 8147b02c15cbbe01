package shaper.core.match;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static shaper.core.rule.RandomMatches.blocksAround;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import shaper.core.packet.FlowKey;
import shaper.core.rule.Direction;
import shaper.core.rule.Match;
import shaper.core.rule.PortRange;
import shaper.core.rule.Prefix;
import shaper.core.rule.Priority;
import shaper.core.rule.RandomMatches;
import shaper.core.rule.RandomMatches.Flow;
import shaper.core.rule.Rates;
import shaper.core.rule.Rule;
import shaper.core.rule.RuleBuilder;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** Holds the index and the classifier to a linear search that is written from the manual. */
class ClassifierTest {
    private record Expected(Rule rule, int prefixLength, int portWidth) {}

    private static final Comparator<Expected> MOST_SPECIFIC_FIRST = comparing((Expected hit) -> -hit.prefixLength)
            .thenComparing(Expected::portWidth)
            .thenComparing(hit -> hit.rule.match().protocols().isEmpty())
            .thenComparing(hit -> hit.rule.name());

    @Property(tries = 100, seed = "1")
    void agreesWithALinearSearchThroughEditsAndRemovals(@ForAll long seed, @ForAll Direction direction) {
        Random random = new Random(seed);
        RandomMatches world = new RandomMatches(random);
        Classifier<Rule> classifier = new Classifier<>(direction);
        Map<String, Rule> rules = new HashMap<>();
        RuleIndex<Rule> index = RuleIndex.empty();
        for (int step = 0; step < 50; step++) {
            RuleIndex<Rule> earlierIndex = index;
            List<Rule> earlierRules = List.copyOf(rules.values());
            String name = "r" + random.nextInt(20);
            index = rules.containsKey(name) ? index.without(rules.remove(name)) : index;
            if (random.nextInt(4) > 0) {
                Rule rule = rule(name, world.match(), random);
                rules.put(name, rule);
                index = index.with(rule, rule);
            }
            for (int i = 0; i < 3; i++) {
                check(classifier, direction, index, rules.values(), world.flow());
            }
            check(classifier, direction, earlierIndex, earlierRules, world.flow());
        }
        for (Rule rule : rules.values()) {
            assertThat(index.isEmpty()).isFalse();
            index = index.without(rule);
        }
        assertThat(index.isEmpty()).isTrue();
    }

    @Test
    void aFrameThatIsNotIpMatchesOnlyARuleForAllTraffic() {
        RuleIndex<String> index = RuleIndex.empty();
        Map<String, Match> matches = Map.of(
                "all", Match.ALL,
                "addr", new Match(List.of(Prefix.of(new byte[4], 0)), List.of(), List.of()),
                "port", new Match(List.of(), List.of(new PortRange(0, 65_535)), List.of()),
                "proto", new Match(List.of(), List.of(), List.of(0)));
        for (String name : matches.keySet()) {
            index = index.with(Rule.named(name, "eth0").match(matches.get(name)).build(), name);
        }
        Classifier<String> classifier = new Classifier<>(Direction.IN);
        classifier.classify(index, new FlowKey());
        assertThat(classifier.count()).isEqualTo(1);
        assertThat(classifier.hit(0).attachment()).isEqualTo("all");
    }

    private static void check(
            Classifier<Rule> classifier,
            Direction direction,
            RuleIndex<Rule> index,
            Collection<Rule> rules,
            Flow flow) {
        List<Expected> expected = rules.stream()
                .filter(rule -> flow.fits(rule.match()))
                .map(rule -> expect(rule, flow))
                .sorted(MOST_SPECIFIC_FIRST)
                .toList();

        classifier.classify(
                index,
                new FlowKey()
                        .set(
                                flow.protocol(),
                                flow.source(),
                                flow.sourcePort(),
                                flow.destination(),
                                flow.destinationPort()));

        assertEquals(
                expected,
                IntStream.range(0, classifier.count())
                        .mapToObj(classifier::hit)
                        .map(hit -> new Expected(hit.attachment(), hit.prefixLength(), hit.portWidth()))
                        .toList());
        assertEquals(first(expected, Rule::exempt), ruleOf(classifier.exemption()));
        assertEquals(first(expected, rule -> rule.priority() != null), ruleOf(classifier.priorityWinner()));
        for (Scope scope : Scope.values()) {
            assertEquals(
                    first(expected, rule -> rule.rates(scope).get(direction, Unit.BYTES) > 0),
                    ruleOf(classifier.winner(scope, Unit.BYTES)));
        }
        Optional<Rule> namesTheHost = first(expected, rule -> rule.perHost().get(direction, Unit.BYTES) > 0)
                .or(() -> first(expected, rule -> rule.perHost().get(direction, Unit.PACKETS) > 0))
                .or(() -> first(
                        expected.reversed(), rule -> !rule.match().addresses().isEmpty()));
        Match match = namesTheHost.map(Rule::match).orElse(Match.ALL);
        boolean atSource = blocksAround(flow.source(), match).findAny().isPresent();
        boolean atDestination =
                blocksAround(flow.destination(), match).findAny().isPresent();
        assertEquals(atSource == atDestination ? direction == Direction.IN : atSource, classifier.hostIsSource());
    }

    private static Expected expect(Rule rule, Flow flow) {
        return new Expected(
                rule,
                Stream.of(flow.source(), flow.destination())
                        .flatMap(end -> blocksAround(end, rule.match()))
                        .mapToInt(Prefix::length)
                        .max()
                        .orElse(Hit.ANY_ADDRESS),
                flow.ranges(rule.match()).mapToInt(PortRange::width).min().orElse(Hit.ANY_PORT));
    }

    private static Rule rule(String name, Match match, Random random) {
        RuleBuilder rule = Rule.named(name, "eth0").match(match);
        if (random.nextInt(10) == 0) {
            return rule.exempt(true).build();
        }
        Scope scope = Scope.values()[random.nextInt(4)];
        Unit unit = scope == Scope.MIN || random.nextBoolean() ? Unit.BYTES : Unit.PACKETS;
        return rule.rates(scope, Rates.NONE.with(Direction.values()[random.nextInt(2)], unit, 1000))
                .priority(random.nextInt(4) == 0 ? Priority.HIGH : null)
                .build();
    }

    private static Optional<Rule> first(List<Expected> hits, Predicate<Rule> wanted) {
        return hits.stream().map(Expected::rule).filter(wanted).findFirst();
    }

    private static Optional<Rule> ruleOf(Hit<Rule> hit) {
        return Optional.ofNullable(hit).map(Hit::rule);
    }
}
