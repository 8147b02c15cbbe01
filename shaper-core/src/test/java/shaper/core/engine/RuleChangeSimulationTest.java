package shaper.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static shaper.core.engine.Rules.MBIT;
import static shaper.core.engine.Rules.block;
import static shaper.core.engine.Rules.bytes;
import static shaper.core.engine.Rules.ports;
import static shaper.core.engine.Rules.rule;
import static shaper.core.engine.Simulation.MS;
import static shaper.core.engine.Simulation.SECOND;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.core.rule.Burst;
import shaper.core.rule.Priority;
import shaper.core.rule.Rates;
import shaper.core.rule.RuleBuilder;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** Rules that change under traffic. */
class RuleChangeSimulationTest {
    @ParameterizedTest
    @CsvSource({
        "PER_FLOW, 10000, 10", "PER_HOST, 10000, 10", "TOTAL, 10000, 10",
        "PER_FLOW, 0.001, 1000", "PER_HOST, 0.001, 1000", "TOTAL, 0.001, 1000"
    })
    void aNewRateHoldsAtOnceWithNoBurst(Scope scope, double megabitsBefore, long megabitsAfter) {
        try (Simulation simulation = new Simulation(1)) {
            long rate = megabitsAfter * MBIT;
            simulation.set(rule("a", scope, (long) (megabitsBefore * MBIT)));
            Sender sender = simulation
                    .from("10.0.0.1", 1000)
                    .superPackets(44)
                    .offering(1.2 * Math.max(megabitsBefore, megabitsAfter) * MBIT);
            simulation.run(200 * MS);
            simulation.set(rule("a", scope, rate));
            simulation.run(100 * MS);

            assertThat(sender.rate(200 * MS, 300 * MS)).isCloseTo(rate, withinPercentage(rate < 100 * MBIT ? 4 : 1));
            new Guarantee(rate, 1, 300_000).check(List.of(sender), 200 * MS);
            assertThat(simulation.engine.counters().queued() * 1514)
                    .as("the queue is cut to the new rate")
                    .isLessThan(rate / 4 + 150_000);
        }
    }

    @Test
    void waitingPacketsGoOnUnderTheRulesThatRemain() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("link", Scope.TOTAL, MBIT));
            simulation.set(rule("crawl", Scope.PER_FLOW, 10));
            Sender sender = simulation.from("10.0.0.1", 1000);
            IntStream.range(0, 15).forEach(_ -> sender.send(1460));
            simulation.run(SECOND);
            assertThat(sender.deliveredSegments()).isEqualTo(3);

            simulation.remove("crawl");
            simulation.run(200 * MS);

            assertThat(simulation.engine.isSettled()).isTrue();
            assertThat(sender.deliveredSegments()).isEqualTo(15);
            new Guarantee(MBIT, 0, 300_000).check(List.of(sender));
        }
    }

    /** Once the engine is settled the kernel passes this traffic itself, ahead of whatever is still here. */
    @Test
    void aRemovedRuleIsNotSettledWhileItsPacketsWait() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", Scope.TOTAL, 100 * MBIT));
            Sender sender = simulation.from("10.0.0.1", 1000);
            IntStream.range(0, 1000).forEach(_ -> sender.send(1460));
            simulation.run(MS);
            simulation.remove("a");
            assertThat(simulation.engine.counters().queued()).isPositive();
            assertThat(simulation.engine.isSettled()).isFalse();
            simulation.run(MS);
            assertThat(simulation.engine.isSettled()).isTrue();
            assertThat(sender.deliveredSegments()).isEqualTo(1000);
        }
    }

    @ParameterizedTest
    @CsvSource({"8, 60", "0.01, 0"})
    void anEditedGuaranteeHoldsAtOnce(double megabitsAfter, long burstSeconds) {
        try (Simulation simulation = new Simulation(1)) {
            long rate = (long) (megabitsAfter * MBIT);
            simulation.set(rule("link", Scope.TOTAL, 10 * MBIT));
            simulation.set(rule("first").match(ports(1, 1)).priority(Priority.HIGH));
            simulation.set(rule("a", Scope.MIN, 8 * MBIT).match(ports(2, 2)));
            simulation.from("10.0.0.1", 1).offering(12 * MBIT);
            Sender guaranteed = simulation.from("10.0.0.2", 2).frames(100).offering(9 * MBIT);
            simulation.run(SECOND);
            simulation.set(rule("a", Scope.MIN, rate)
                    .match(ports(2, 2))
                    .burst(burstSeconds == 0 ? null : new Burst.Time(burstSeconds * SECOND)));
            simulation.run(2 * SECOND);
            assertThat(guaranteed.rate(SECOND, 3 * SECOND)).isCloseTo(rate, withinPercentage(10));
        }
    }

    @Test
    void settingRulesAgainAndAgainGrantsNothingAndLosesNothing() {
        try (Simulation simulation = new Simulation(1)) {
            Sender greedy = simulation.from("10.0.0.1", 1000).offering(20 * MBIT);
            Sender modest = simulation.from("10.0.0.2", 1000).offering(4 * MBIT);
            for (int i = 0; i < 500; i++) {
                simulation.set(rule("a", Scope.PER_FLOW, 5 * MBIT).rates(Scope.PER_HOST, bytes((20 + i % 7) * MBIT)));
                simulation.set(rule("b", Scope.TOTAL, (20 + i % 3) * MBIT));
                simulation.run(10 * MS);
            }
            new Guarantee(5 * MBIT, 0, 300_000).check(List.of(greedy));
            simulation.flush();

            assertThat(greedy.rate(SECOND, 4 * SECOND)).isCloseTo(5 * MBIT, withinPercentage(0.25));
            assertThat(modest.deliveredSegments()).isEqualTo(modest.offeredSegments());
            assertThat(simulation.counters("a").packets())
                    .isEqualTo(simulation.engine.counters().sent());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void anUntouchedTotalHoldsThroughAnyChurnAndNothingIsLeftBehind(long seed) {
        try (Simulation simulation = new Simulation(seed, seed % 2 == 0 ? 64 : 1 << 14)) {
            SplittableRandom random = simulation.random;
            simulation.set(rule("link", Scope.TOTAL, 20 * MBIT));
            List<Sender> senders = IntStream.range(0, 12)
                    .mapToObj(i -> simulation
                            .from("10.0." + i % 3 + "." + i % 4, 1000 + i)
                            .superPackets(1 + i * 3))
                    .toList();
            senders.getFirst().randomPorts();
            senders.forEach(sender -> sender.offering(random.nextInt(1, 8) * (double) MBIT));
            Set<String> names = new HashSet<>();
            for (int i = 0; i < 400; i++) {
                String name = "r" + random.nextInt(6);
                if (random.nextInt(4) == 0 && names.remove(name)) {
                    simulation.remove(name);
                } else {
                    names.add(name);
                    simulation.set(randomRule(name, random));
                }
                simulation.run(random.nextLong(20 * MS));
            }
            senders.forEach(Sender::stop);
            names.forEach(simulation::remove);
            simulation.run(60 * SECOND);

            new Guarantee(20 * MBIT, senders.size(), 300_000).check(senders);
            assertThat(simulation.engine.counters().queued()).isZero();
            assertThat(simulation.engine.counters().flows()).isZero();
            assertThat(simulation.counters("link").flows()).isZero();
        }
    }

    private static RuleBuilder randomRule(String name, SplittableRandom random) {
        int port = 1000 + random.nextInt(12);
        RuleBuilder rule = rule(name)
                .match(
                        random.nextBoolean()
                                ? ports(port, port + random.nextInt(8))
                                : block("10.0." + random.nextInt(3) + ".0", random.nextInt(22, 25)))
                .police(random.nextInt(5) == 0)
                .priority(random.nextBoolean() ? null : Priority.values()[random.nextInt(3)]);
        for (Scope scope : Scope.values()) {
            if (random.nextInt(3) == 0) {
                boolean packets = scope != Scope.MIN && random.nextInt(3) == 0;
                rule.rates(
                        scope,
                        packets
                                ? Rates.both(Unit.PACKETS, random.nextInt(10, 2000))
                                : bytes(random.nextLong(MBIT / 10, 30 * MBIT)));
            }
        }
        return rule;
    }
}
