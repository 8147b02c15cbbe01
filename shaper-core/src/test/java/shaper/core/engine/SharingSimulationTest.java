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

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.core.rule.Priority;
import shaper.core.rule.Rates;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** Flows and hosts beside each other: shares, delay and floods. */
class SharingSimulationTest {
    private static List<Sender> streams(Simulation simulation, String address, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> simulation.from(address, 1000 + i).timed().respondingOver(100_000))
                .toList();
    }

    private static double rate(List<Sender> senders) {
        return senders.stream()
                .mapToDouble(sender -> sender.rate(2 * SECOND, 5 * SECOND))
                .sum();
    }

    @ParameterizedTest
    @CsvSource({"TOTAL, 10", "TOTAL, 100", "PER_HOST, 10", "PER_HOST, 100"})
    void streamsShareEquallyAndAPingHardlyWaits(Scope scope, int megabits) {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("link", scope, megabits * MBIT));
            List<Sender> streams = streams(simulation, "10.0.0.1", 4);
            Sender ping = simulation.from("10.0.0.1", 7).frames(98).timed().every(20 * MS);
            simulation.run(5 * SECOND);

            assertThat(streams).allSatisfy(stream -> {
                assertThat(rate(List.of(stream))).isCloseTo(megabits * MBIT / 4.0, withinPercentage(1));
                assertThat(stream.delayNs(0.5)).isLessThan(megabits == 100 ? 15 * MS : 40 * MS);
            });
            assertThat(ping.delayNs(0.5)).isLessThan(MS / 4);
            assertThat(ping.delayNs(0.99)).isLessThan(2 * MS);
        }
    }

    @Test
    void marksInsteadOfDroppingWhereEcnAllows() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("link", Scope.TOTAL, 100 * MBIT));
            streams(simulation, "10.0.0.1", 4).forEach(Sender::ecn);
            simulation.run(5 * SECOND);

            assertThat(simulation.counters("link").dropped()).isZero();
            assertThat(simulation.counters("link").ecnMarked()).isPositive();
            assertThat(simulation.counters("link").queueDelayNs()).isBetween(MS, 15 * MS);
        }
    }

    @Test
    void aSenderThatIgnoresSignalsIsHeldToAShortQueue() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("link", Scope.TOTAL, 10 * MBIT));
            Sender deaf = simulation.from("10.0.0.1", 1000).ecn().timed().offering(20 * MBIT);
            simulation.run(6 * SECOND);

            assertThat(deaf.delayNs(1)).isLessThan(25 * MS);
            assertThat(rate(List.of(deaf))).isCloseTo(10 * MBIT, withinPercentage(0.25));
        }
    }

    @Test
    void aHostWinsNothingByOpeningMoreConnections() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("link", Scope.TOTAL, 50 * MBIT));
            List<Sender> many = streams(simulation, "10.0.0.1", 8);
            List<Sender> one = streams(simulation, "10.0.0.2", 1);
            simulation.run(5 * SECOND);

            assertThat(List.of(rate(many), rate(one)))
                    .allSatisfy(rate -> assertThat(rate).isCloseTo(25 * MBIT, withinPercentage(1)));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFloodTakesOnlyItsHostsShare(boolean randomPorts) {
        try (Simulation simulation = new Simulation(1, 1 << 16)) {
            simulation.set(rule("link", Scope.TOTAL, 10 * MBIT));
            Sender flood = simulation.from("10.0.0.1", 9).frames(400).offering(50 * MBIT);
            if (randomPorts) {
                flood.randomPorts();
            }
            simulation.run(SECOND / 2);
            List<Sender> victim = streams(simulation, "10.0.0.2", 1);
            Sender ping = simulation.from("10.0.0.3", 7).frames(98).timed().every(100 * MS);
            simulation.run(9 * SECOND / 2);

            assertThat(rate(victim)).isCloseTo(5 * MBIT, withinPercentage(2));
            assertThat(ping.delayNs(1)).isLessThan(3 * MS);
            assertThat(simulation.engine.counters().overloadDrops()).isZero();
        }
    }

    @Test
    void smallPacketsWinNothingUnderAPacketLimit() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("link").rates(Scope.TOTAL, Rates.both(Unit.PACKETS, 1000)));
            Sender small = simulation.from("10.0.0.1", 1).frames(60).every(MS / 2);
            Sender large = simulation.from("10.0.0.2", 1).every(MS / 2);
            simulation.run(5 * SECOND);

            assertThat(rate(List.of(small)) / 60).isCloseTo(500, withinPercentage(1));
            assertThat(rate(List.of(large)) / 1514).isCloseTo(500, withinPercentage(1));
        }
    }

    @Test
    void theMostSpecificPerHostLimitWinsAndAnExemptionBeatsAll() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("all", Scope.PER_HOST, 2 * MBIT).rates(Scope.TOTAL, bytes(50 * MBIT)));
            simulation.set(rule("one", Scope.PER_HOST, 8 * MBIT).match(block("10.0.0.1", 32)));
            simulation.set(rule("ssh").match(ports(22, 22)).exempt(true));
            List<Sender> favoured = streams(simulation, "10.0.0.1", 2);
            List<Sender> other = streams(simulation, "10.0.0.2", 2);
            Sender exempt = simulation.from("10.0.0.2", 22).superPackets(44).offering(500 * MBIT);
            simulation.run(5 * SECOND);

            assertThat(rate(favoured)).isCloseTo(8 * MBIT, withinPercentage(0.5));
            assertThat(rate(other)).isCloseTo(2 * MBIT, withinPercentage(0.5));
            assertThat(simulation.counters("ssh").packets()).isEqualTo(exempt.offeredSegments());
        }
    }

    @Test
    void oneHostsBucketHoldsAcrossItsPaths() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("hosts", Scope.PER_HOST, 10 * MBIT));
            simulation.set(rule("web", Scope.TOTAL, 100 * MBIT).match(ports(1000, 1000)));
            List<Sender> streams = streams(simulation, "10.0.0.1", 2);
            simulation.run(5 * SECOND);

            assertThat(streams)
                    .allSatisfy(stream -> assertThat(rate(List.of(stream))).isCloseTo(5 * MBIT, withinPercentage(2)));
            new Guarantee(10 * MBIT, 2, 300_000).check(streams);
        }
    }

    @Test
    void aNarrowerGuaranteeHoldsWithinAWiderOne() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("link", Scope.TOTAL, 40 * MBIT));
            simulation.set(rule("office", Scope.MIN, 20 * MBIT)
                    .rates(Scope.TOTAL, bytes(20 * MBIT))
                    .match(block("10.1.0.0", 16)));
            simulation.set(rule("phone", Scope.MIN, 15 * MBIT).match(block("10.1.0.1", 32)));
            List<Sender> phone = streams(simulation, "10.1.0.1", 1);
            List<Sender> desk = streams(simulation, "10.1.0.2", 1);
            IntStream.range(1, 10).forEach(i -> streams(simulation, "10.2.0." + i, 1));
            simulation.run(5 * SECOND);

            assertThat(rate(phone)).isCloseTo(15 * MBIT, withinPercentage(2));
            assertThat(rate(desk)).isCloseTo(5 * MBIT, withinPercentage(2));
        }
    }

    @Test
    void tenTimesMoreFlowsThanTheTableHoldsEscapeNoLimit() {
        try (Simulation simulation = new Simulation(1, 1000)) {
            simulation.set(rule("each", Scope.PER_FLOW, 200).match(block("10.9.0.0", 16)));
            simulation.set(rule("old", Scope.PER_FLOW, 10 * MBIT).match(block("10.0.0.1", 32)));
            List<Sender> established = streams(simulation, "10.0.0.1", 1);
            simulation.run(SECOND / 2);
            Sender flood =
                    simulation.from("10.9.0.0", 0).randomHosts().randomPorts().every(SECOND / 10_000);
            simulation.run(9 * SECOND / 2);

            EngineCounters counters = simulation.engine.counters();
            assertThat(counters.flows()).isBetween(1000, 1001);
            assertThat(counters.overflowed()).isGreaterThan(40_000);
            assertThat(flood.deliveredSegments())
                    .as("one for each record, and the shared bucket's")
                    .isLessThan(1010);
            assertThat(rate(established)).isCloseTo(10 * MBIT, withinPercentage(0.5));
        }
    }

    @Test
    void aSlowRuleCannotFillThePool() {
        try (Simulation simulation = new Simulation(1, 1 << 16)) {
            simulation.set(rule("slow", Scope.PER_FLOW, 10).match(block("10.9.0.0", 16)));
            simulation.set(rule("fast", Scope.TOTAL, 10 * MBIT).match(block("10.0.0.1", 32)));
            IntStream.range(0, 2000)
                    .forEach(port -> simulation.from("10.9.0.1", port).every(100 * MS));
            simulation.run(SECOND);
            List<Sender> other = streams(simulation, "10.0.0.1", 1);
            simulation.run(4 * SECOND);

            assertThat(simulation.engine.counters().overloadDrops()).isPositive();
            assertThat(rate(other)).isCloseTo(10 * MBIT, withinPercentage(0.5));
        }
    }

    @Test
    void reportsTheBusiestFlowsAndForgetsIdleOnes() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("link", Scope.PER_FLOW, 8 * MBIT));
            List<Sender> senders = IntStream.rangeClosed(1, 4)
                    .mapToObj(i -> simulation.from("10.0.0." + i, i).offering(0.6 * i * i * MBIT))
                    .toList();
            simulation.run(3 * SECOND);

            List<FlowReport> busiest = simulation.busiestFlows(FlowFilter.ALL, 2);
            assertThat(busiest).extracting(flow -> flow.key().port(true)).containsExactly(4, 3);
            assertThat(busiest.getFirst().bytesPerSecond()).isCloseTo(8 * MBIT, withinPercentage(1));
            assertThat(simulation.busiestFlows(
                            new FlowFilter("link", block("10.0.0.1", 32).addresses()), 9))
                    .hasSize(1);
            assertThat(simulation.busiestFlows(new FlowFilter("other", List.of()), 9))
                    .isEmpty();

            senders.forEach(Sender::stop);
            simulation.run(20 * SECOND);
            assertThat(simulation.counters("link").flows()).isZero();
            assertThat(simulation.engine.counters().flows()).isZero();
        }
    }

    @Test
    void aCrowdOfLowerPriorityTakesNoRoomFromANewFlow() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("link", Scope.TOTAL, MBIT));
            simulation.set(rule("crowd").match(block("10.1.0.0", 16)).priority(Priority.LOW));
            simulation.from("10.1.0.0", 1000).randomHosts().offering(100 * MBIT);
            simulation.run(SECOND);
            Sender sender = simulation.from("10.0.0.1", 1000);
            for (int i = 0; i < 10; i++) {
                sender.send(1460);
            }
            simulation.run(200 * MS);
            assertThat(sender.deliveredSegments()).isEqualTo(10);
        }
    }

    @Test
    void aCrowdDoesNotKeepANewFlowFromItsGuarantee() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("link", Scope.TOTAL, MBIT));
            simulation.set(rule("voice", Scope.MIN, MBIT / 4).match(block("10.0.0.1", 32)));
            simulation.from("10.1.0.0", 1000).randomHosts().offering(100 * MBIT);
            simulation.run(SECOND);
            Sender sender = simulation.from("10.0.0.1", 1000).frames(200).every(50 * MS);
            simulation.run(SECOND);
            assertThat(sender.deliveredSegments()).isGreaterThan(15);
            assertThat(simulation.counters("voice").dropped()).isZero();
        }
    }
}
