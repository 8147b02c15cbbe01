package shaper.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static shaper.core.engine.Rules.MBIT;
import static shaper.core.engine.Rules.ports;
import static shaper.core.engine.Rules.rule;
import static shaper.core.engine.Simulation.MS;
import static shaper.core.engine.Simulation.SECOND;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.core.engine.SimulatedFrames.Delivery;
import shaper.core.rule.Burst;
import shaper.core.rule.Charge;
import shaper.core.rule.Rates;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;
import shaper.core.schedule.DropCause;

/** One limit at a time: it is reached, and never exceeded. */
class RateSimulationTest {
    static Stream<Arguments> limits() {
        return Stream.of(Scope.PER_FLOW, Scope.PER_HOST, Scope.TOTAL)
                .flatMap(scope -> Stream.of(1000L, 9375L, MBIT, 100 * MBIT, 20_000 * MBIT)
                        .map(rate -> Arguments.of(scope, rate)));
    }

    @ParameterizedTest
    @MethodSource("limits")
    void holdsTheRateWithSuperPackets(Scope scope, long rate) {
        try (Simulation simulation = new Simulation(rate)) {
            simulation.set(rule("a", scope, rate));
            Sender sender = simulation
                    .from("10.0.0.1", 1000)
                    .superPackets(rate < 100 * MBIT ? 3 : 44)
                    .offering(1.5 * rate);
            long endNs = Math.max(3_000_000 * SECOND / rate, 500 * MS);
            simulation.run(endNs);

            assertThat(sender.rate(endNs / 5, endNs)).isCloseTo(rate, withinPercentage(0.25));
            new Guarantee(rate, 0, 300_000).check(List.of(sender));
            assertThat(simulation.counters("a").bytes())
                    .isEqualTo(sender.deliveries.stream()
                            .mapToLong(Delivery::frameBytes)
                            .sum());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void losesNoRemainderToTinyRefills(boolean police) {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", Scope.TOTAL, 2000).police(police));
            Sender sender = simulation.from("10.0.0.1", 1000).frames(60).every(SECOND / 2000);
            simulation.run(40 * SECOND);

            assertThat(sender.rate(10 * SECOND, 40 * SECOND)).isCloseTo(2000, withinPercentage(0.25));
        }
    }

    @Test
    void policingDropsTheExcessAndDelaysNothing() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", Scope.PER_FLOW, 10 * MBIT).police(true));
            Sender sender =
                    simulation.from("10.0.0.1", 1000).superPackets(20).timed().offering(30 * MBIT);
            simulation.run(10 * SECOND);

            assertThat(sender.rate(SECOND, 10 * SECOND)).isCloseTo(10 * MBIT, withinPercentage(0.5));
            assertThat(sender.delayNs(1)).isZero();
            assertThat(simulation.counters("a").dropped())
                    .isEqualTo(sender.offeredSegments() - sender.deliveredSegments());
        }
    }

    @Test
    void aRestEarnsTheBurstAndNoMore() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", Scope.TOTAL, 10 * MBIT).burst(new Burst.Size(1_000_000)));
            Sender sender = simulation.from("10.0.0.1", 1000);
            sender.send(100);
            simulation.run(30 * 24 * 3600 * SECOND);
            long startNs = simulation.nowNs();
            sender.superPackets(10).offering(200 * MBIT);
            simulation.run(SECOND);

            assertThat(sender.rate(startNs, startNs + SECOND)).isCloseTo(10 * MBIT + 1_000_000, withinPercentage(0.5));
        }
    }

    @ParameterizedTest
    @CsvSource({"FRAME, 0, 1514", "IP, 0, 1500", "PAYLOAD, 0, 1460", "WIRE, 0, 1538", "IP, 44, 1544"})
    void chargesEachSegmentAsTheRuleSays(Charge charge, int overheadBytes, int segmentCost) {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", Scope.TOTAL, 100 * MBIT).charge(charge).overheadBytes(overheadBytes));
            Sender sender = simulation.from("10.0.0.1", 1000).superPackets(44).offering(150 * MBIT);
            simulation.run(2 * SECOND);

            assertThat(sender.rate(SECOND / 2, 2 * SECOND) * segmentCost / 1514)
                    .isCloseTo(100 * MBIT, withinPercentage(0.15));
        }
    }

    @ParameterizedTest
    @CsvSource({"PER_FLOW", "PER_HOST", "TOTAL"})
    void countsPacketsBySegment(Scope scope) {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a").rates(scope, Rates.both(Unit.PACKETS, 500)));
            Sender sender = simulation.from("10.0.0.1", 1000).superPackets(10).every(5 * MS);
            simulation.run(10 * SECOND);

            assertThat(sender.deliveredSegments())
                    .as("ten seconds and one of burst")
                    .isBetween(5485L, 5500L);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void limitsNewConnectionsAndLeavesOldOnesAlone(boolean police) {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a")
                    .rates(Scope.PER_HOST, Rates.both(Unit.CONNECTIONS, 5))
                    .police(police));
            Sender opener = simulation.from("10.0.0.1", 0).syns().randomPorts().every(10 * MS);
            Sender established = simulation.from("10.0.0.1", 1000).timed().every(10 * MS);
            Sender neighbour =
                    simulation.from("10.0.0.2", 0).syns().randomPorts().every(500 * MS);
            simulation.run(20 * SECOND);

            assertThat(opener.deliveredSegments()).isBetween(103L, 105L);
            assertThat(established.delayNs(1)).isZero();
            assertThat(neighbour.deliveredSegments()).isEqualTo(neighbour.offeredSegments());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void fragmentsFollowAPortRuleAndArriveAsWholeDatagrams(boolean police) {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", Scope.PER_FLOW, 10 * MBIT)
                    .match(ports(1000, 1001))
                    .police(police));
            Sender over = simulation.from("10.0.0.1", 1000).fragmented(6).offering(20 * MBIT);
            Sender under = simulation.from("10.0.0.2", 1001).fragmented(6).offering(8 * MBIT);
            simulation.run(6 * SECOND);
            simulation.flush();

            assertThat(over.rate(SECOND, 5 * SECOND)).isCloseTo(10 * MBIT, withinPercentage(0.5));
            assertThat(over.deliveries.stream()
                            .collect(Collectors.groupingBy(
                                    fragment -> fragment.sequence() / (6 * 1460), Collectors.counting()))
                            .values())
                    .containsOnly(6L);
            assertThat(under.deliveredSegments()).isEqualTo(under.offeredSegments());
        }
    }

    @Test
    void makesUpForADaemonThatRunsLate() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", Scope.TOTAL, 1000 * MBIT));
            Sender sender = simulation.from("10.0.0.1", 1000).superPackets(44).offering(1200 * MBIT);
            for (int i = 0; i < 100; i++) {
                simulation.freeze(simulation.random.nextLong(8 * MS));
                simulation.run(30 * MS);
            }

            assertThat(sender.rate(300 * MS - 1, 3 * SECOND - 1)).isCloseTo(1000 * MBIT, withinPercentage(0.1));
            new Guarantee(1000 * MBIT, 0, 10 * MS).check(List.of(sender));
        }
    }

    @Test
    void dropsWhatWentStaleInAStallAndResumesWithNoBurst() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", Scope.TOTAL, 10 * MBIT));
            Sender sender = simulation.from("10.0.0.1", 1000).offering(15 * MBIT);
            simulation.run(SECOND);
            simulation.freeze(2 * SECOND);
            simulation.run(2 * SECOND - 1);
            int firstFresh = sender.nextSequence();
            simulation.run(SECOND);

            assertThat(sender.between(3 * SECOND, 4 * SECOND)).allMatch(delivery -> delivery.sequence() >= firstFresh);
            assertThat(sender.rate(3 * SECOND, 4 * SECOND)).isCloseTo(10 * MBIT, withinPercentage(1.5));
            assertThat(simulation.engine.counters().dropped().get(DropCause.STALE))
                    .isGreaterThan(2000);
        }
    }
}
