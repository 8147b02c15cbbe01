package shaper.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static shaper.core.engine.Rules.MBIT;
import static shaper.core.engine.Rules.block;
import static shaper.core.engine.Rules.bytes;
import static shaper.core.engine.Rules.ports;
import static shaper.core.engine.Rules.rule;
import static shaper.core.engine.Simulation.SECOND;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shaper.core.rule.Priority;
import shaper.core.rule.RuleBuilder;
import shaper.core.rule.Scope;

/** Random sets of rules against independent oracles. Run more of them with -Dseeds=500. */
class RandomRulesSimulationTest {
    private static final long LINK = 50 * MBIT;
    private static final long FROM_NS = SECOND;
    private static final long TO_NS = 4 * SECOND;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 25));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aTreeWithGuaranteesAndPrioritiesIsSharedMaxMin(long seed) {
        try (Simulation simulation = new Simulation(seed)) {
            Tree tree = new Tree(simulation);
            List<MaxMin.Host> hosts = tree.grow(0, 0, Priority.NORMAL, LINK, LINK);
            MaxMin.allocate(hosts, tree.totals, tree.guarantees);
            simulation.run(TO_NS);

            tree.senders.forEach((host, senders) -> assertThat(senders.stream()
                            .mapToDouble(sender -> sender.rate(FROM_NS, TO_NS))
                            .sum())
                    .as("host %d in%n%s", hosts.indexOf(host), tree.description)
                    .isCloseTo(host.bytesPerSecond, within(tolerance(host))));
        }
    }

    /** A host that is owed nothing picks up a piece now and then, while those above it wait at a wider total. */
    private static double tolerance(MaxMin.Host host) {
        return host.bytesPerSecond == 0 ? 0.01 * LINK : Math.max(0.02 * host.bytesPerSecond, 2 * 1514);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void crossingTotalsAllHoldAndStarveNoFlow(long seed) {
        try (Simulation simulation = new Simulation(seed)) {
            SplittableRandom random = simulation.random;
            // A grid of flows: address rules take its rows, and port rules its columns.
            int side = 4;
            List<Sender> grid = IntStream.range(0, side * side)
                    .mapToObj(i -> simulation
                            .from("10.0." + i / side + "." + i % side, 1000 + i % side)
                            .superPackets(random.nextInt(1, 12)))
                    .toList();
            Map<List<Sender>, Long> totals = new LinkedHashMap<>();
            for (int line = 0; line < 2 * side; line++) {
                int at = line / 2;
                boolean isRow = line % 2 == 0;
                long rate = random.nextLong(MBIT, 20 * MBIT);
                simulation.set(rule("r" + line, Scope.TOTAL, rate)
                        .match(isRow ? block("10.0." + at + ".0", 24) : ports(1000 + at, 1000 + at)));
                totals.put(
                        IntStream.range(0, side)
                                .mapToObj(i -> grid.get(isRow ? at * side + i : i * side + at))
                                .toList(),
                        rate);
            }
            grid.forEach(sender -> sender.offering(20 * MBIT));
            simulation.run(TO_NS);

            totals.forEach((senders, rate) -> new Guarantee(rate, side, 300_000).check(senders));
            for (Sender sender : grid) {
                double leastShare = totals.entrySet().stream()
                        .filter(total -> total.getKey().contains(sender))
                        .mapToDouble(total -> (double) total.getValue() / side)
                        .min()
                        .orElseThrow();
                assertThat(sender.rate(FROM_NS, TO_NS))
                        .as("flow %d", grid.indexOf(sender))
                        .isGreaterThan(0.9 * leastShare);
            }
        }
    }

    /** Nested subnets, each with some of a total, a guarantee, a priority and a per-host limit, and hosts in them. */
    private static final class Tree {
        private static final int DEPTH = 2;

        final List<MaxMin.Group> totals = new ArrayList<>();
        final List<MaxMin.Group> guarantees = new ArrayList<>();
        final Map<MaxMin.Host, List<Sender>> senders = new LinkedHashMap<>();

        final StringBuilder description = new StringBuilder();

        private final Simulation simulation;
        private final SplittableRandom random;

        Tree(Simulation simulation) {
            this.simulation = simulation;
            this.random = simulation.random;
        }

        /** Makes a subnet and all within it. Its guarantees add up to no more than what may still be promised. */
        List<MaxMin.Host> grow(int depth, int subnet, Priority outerPriority, long outerPerHost, long promisable) {
            String prefix = "10." + (subnet >> 8) + "." + (subnet & 0xff) + ".";
            RuleBuilder rule = rule("r" + depth + "-" + subnet).match(block(prefix + 0, 8 + 8 * depth));
            long total = depth == 0 ? LINK : random.nextBoolean() ? random.nextLong(LINK / 20, LINK) : 0;
            long min = depth > 0 && promisable > MBIT && random.nextInt(3) == 0 ? random.nextLong(MBIT, promisable) : 0;
            boolean setsPriority = depth > 0 && random.nextInt(4) == 0;
            Priority priority = setsPriority ? Priority.values()[random.nextInt(3)] : outerPriority;
            long perHost = depth > 0 && random.nextInt(5) == 0 ? random.nextLong(MBIT, LINK / 4) : 0;
            simulation.set(rule.rates(Scope.TOTAL, bytes(total))
                    .rates(Scope.MIN, bytes(min))
                    .rates(Scope.PER_HOST, bytes(perHost))
                    .priority(setsPriority ? priority : null));

            description.append(
                    "  ".repeat(depth) + "total %d min %d per-host %d %s%n".formatted(total, min, perHost, priority));
            long hostLimit = perHost == 0 ? outerPerHost : perHost;
            List<MaxMin.Host> hosts = new ArrayList<>();
            for (int i = random.nextInt(depth == DEPTH ? 1 : 0, 3); i > 0; i--) {
                hosts.add(host(prefix + i, priority, hostLimit));
            }
            int children = depth == DEPTH ? 0 : random.nextInt(depth == 0 ? 2 : 0, 4);
            long left = min > 0 ? 0 : total > 0 ? Math.min(total, promisable) : promisable;
            for (int i = 1; i <= children; i++) {
                hosts.addAll(grow(depth + 1, subnet | i << (8 - 8 * depth), priority, hostLimit, left / children));
            }
            if (total > 0) {
                totals.add(new MaxMin.Group(hosts, total));
            }
            if (min > 0) {
                guarantees.add(new MaxMin.Group(hosts, min));
            }
            return hosts;
        }

        private MaxMin.Host host(String address, Priority priority, long limit) {
            boolean greedy = random.nextInt(4) > 0;
            long demand = greedy ? LINK * 6 / 5 : random.nextLong(MBIT, LINK / 5);
            int flows = random.nextInt(1, 4);
            description.append("      host %d at %s offers %d%n".formatted(senders.size(), address, demand));
            MaxMin.Host host = new MaxMin.Host(priority, (double) Math.min(demand, limit));
            senders.put(
                    host,
                    IntStream.range(0, flows)
                            .mapToObj(i -> simulation
                                    .from(address, 1000 + i)
                                    .superPackets(greedy ? random.nextInt(4, 30) : 1)
                                    .offering((double) demand / flows))
                            .toList());
            return host;
        }
    }
}
