package shaper.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static shaper.core.engine.Rules.MBIT;
import static shaper.core.engine.Rules.ports;
import static shaper.core.engine.Rules.rule;
import static shaper.core.engine.Simulation.MS;
import static shaper.core.engine.Simulation.SECOND;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.core.engine.SimulatedFrames.Delivery;
import shaper.core.rule.Charge;
import shaper.core.rule.Scope;

/** Leases. Closing each simulation also checks that no hand-over reordered a packet or lost count of one. */
class OffloadSimulationTest {
    private static final long LIMIT = 10_000 * MBIT;

    private static long frameBytes(List<Sender> senders) {
        return senders.stream()
                .flatMap(sender -> sender.deliveries.stream())
                .mapToLong(Delivery::frameBytes)
                .sum();
    }

    @ParameterizedTest
    @CsvSource({"PER_FLOW, false", "PER_HOST, false", "TOTAL, false", "TOTAL, true"})
    void aFlowUnderItsLimitStaysInTheKernelAndIsCounted(Scope scope, boolean police) {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", scope, LIMIT).police(police));
            Sender sender = simulation.from("10.0.0.1", 1000).superPackets(44).offering(0.5 * LIMIT);
            simulation.run(SECOND);
            sender.stop();
            simulation.run(SECOND);

            assertThat(simulation.engine.counters().offloaded()).isGreaterThan(sender.offeredSegments() * 98 / 100);
            assertThat(simulation.counters("a").bytes()).isEqualTo(frameBytes(List.of(sender)));
            assertThat(simulation.counters("a").packets()).isEqualTo(sender.offeredSegments());
            assertThat(simulation.leases.allClosed()).isTrue();
        }
    }

    @Test
    void whatTheKernelCannotCountIsNotLeased() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", Scope.TOTAL, LIMIT).charge(Charge.PAYLOAD));
            simulation.from("10.0.0.1", 1000).superPackets(44).offering(0.5 * LIMIT);
            simulation.run(100 * MS);

            assertThat(simulation.engine.counters().offloaded()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"PER_HOST, 1", "TOTAL, 2"})
    void aLeasedFlowGivesWayToAFairShare(Scope scope, int secondHost) {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", scope, LIMIT));
            Sender leased = simulation.from("10.0.0.1", 1000).superPackets(44).offering(0.7 * LIMIT);
            simulation.run(200 * MS);
            assertThat(simulation.engine.counters().offloaded()).isPositive();
            Sender newcomer = simulation
                    .from("10.0.0." + secondHost, 1001)
                    .superPackets(44)
                    .offering(0.7 * LIMIT);
            simulation.run(100 * MS);

            assertThat(List.of(leased, newcomer))
                    .allSatisfy(sender ->
                            assertThat(sender.rate(205 * MS, 300 * MS)).isCloseTo(LIMIT / 2, withinPercentage(0.5)));
            new Guarantee(LIMIT, 1, 300_000).check(List.of(leased, newcomer));
        }
    }

    @Test
    void aLowerRateTakesTheLeaseBackAtOnce() {
        try (Simulation simulation = new Simulation(1)) {
            simulation.set(rule("a", Scope.TOTAL, LIMIT));
            Sender sender = simulation.from("10.0.0.1", 1000).superPackets(44).offering(0.5 * LIMIT);
            simulation.run(100 * MS);
            simulation.set(rule("a", Scope.TOTAL, 10 * MBIT));
            simulation.run(100 * MS);

            assertThat(simulation.engine.counters().offloaded()).isPositive();
            new Guarantee(10 * MBIT, 1, 300_000).check(List.of(sender), 100 * MS);
        }
    }

    /** Bursts far above the limit meet full leases, with rule changes and a late daemon between them. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void theGuaranteeHoldsWithLeasesOutstanding(long seed) {
        try (Simulation simulation = new Simulation(seed)) {
            Scope scope = Scope.values()[(int) seed % 3];
            boolean runsLate = seed > 3;
            simulation.set(rule("a", scope, LIMIT));
            List<Sender> senders = new ArrayList<>();
            for (int port = 0; port < (scope == Scope.PER_FLOW ? 1 : 2); port++) {
                senders.add(simulation.from("10.0.0.1", port).superPackets(30).offering(0.2 * LIMIT));
            }
            for (int i = 0; i < 60; i++) {
                simulation.run(simulation.random.nextLong(60 * MS));
                if (i % 7 == 0) {
                    simulation.set(rule("b", Scope.TOTAL, 2 * LIMIT + i).match(ports(0, 0)));
                }
                simulation.freeze(runsLate ? simulation.random.nextLong(3 * MS) : 0);
                Sender bursting = senders.get(i % senders.size());
                for (int packet = simulation.random.nextInt(100); packet > 0; packet--) {
                    simulation.after(packet * 5_000L, () -> bursting.send(44 * 1460));
                }
            }
            senders.forEach(Sender::stop);
            simulation.run(SECOND);

            new Guarantee(LIMIT, 1, runsLate ? 10 * MS : 30_000).check(senders);
            assertThat(simulation.engine.counters().offloaded())
                    .isGreaterThan(simulation.engine.counters().sent() / 4);
            assertThat(simulation.counters("a").bytes()).isEqualTo(frameBytes(senders));
        }
    }

    /** A full table takes such a flow's record for another, and its lease would be refunded to the wrong buckets. */
    @Test
    void onePacketFlowsThatReuseARecordEarnNoLease() {
        try (Simulation simulation = new Simulation(1, 8)) {
            simulation.set(rule("a", Scope.PER_HOST, LIMIT));
            simulation.from("10.0.0.1", 0).randomPorts().every(10_000);
            for (int i = 0; i < 50; i++) {
                simulation.run(MS);
                assertThat(simulation.leases.allClosed()).isTrue();
            }
        }
    }
}
