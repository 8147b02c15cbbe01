package shaper.cli.metrics;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.LinkedHashMap;
import java.util.Map;
import shaper.cli.book.RuleMeter;
import shaper.cli.datapath.DirectionReport;
import shaper.cli.datapath.InterfaceReport;
import shaper.cli.report.RuleStatus;
import shaper.cli.report.Status;
import shaper.cli.value.Text;
import shaper.core.engine.EngineCounters;
import shaper.core.policy.RuleCounters;
import shaper.core.rule.Direction;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** A status as Prometheus series: some for each interface and rule, and never any for a flow. */
final class Metrics {
    /** Past this, only the rules that have passed the most bytes get series. */
    private static final int MAX_RULES = 1000;

    private static final int MAX_INTERFACES = 1000;

    private static final String PREFIX = "shaper_";
    private static final double NS_PER_SECOND = 1e9;

    private final Map<String, CounterSnapshot.Builder> counters = new LinkedHashMap<>();
    private final Map<String, GaugeSnapshot.Builder> gauges = new LinkedHashMap<>();

    private Metrics() {}

    static MetricSnapshots of(Status status) {
        Metrics metrics = new Metrics();
        int rules = status.rules().size();
        metrics.gauge("rules", "Rules in force or waiting.", Labels.EMPTY, rules);
        metrics.gauge(
                "rules_omitted", "Rules with no series of their own.", Labels.EMPTY, Math.max(0, rules - MAX_RULES));
        status.interfaces().stream().limit(MAX_INTERFACES).forEach(metrics::networkInterface);
        status.heaviest(MAX_RULES).forEach(metrics::rule);
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        metrics.counters.values().forEach(counter -> all.metricSnapshot(counter.build()));
        metrics.gauges.values().forEach(gauge -> all.metricSnapshot(gauge.build()));
        return all.build();
    }

    private void networkInterface(InterfaceReport report) {
        boolean attached = report.state() == InterfaceReport.State.ATTACHED;
        Labels dev = Labels.of("dev", report.name());
        gauge("interface_attached", "1 if the interface's rules are in force.", dev, attached ? 1 : 0);
        for (Direction direction : Direction.values()) {
            DirectionReport side = Status.side(report, direction);
            if (side != null) {
                side(side, dev.add("direction", Text.word(direction)));
            }
        }
    }

    private void side(DirectionReport side, Labels at) {
        EngineCounters engine = side.engine();
        counter("interface_received_packets", "Packets that reached the daemon.", at, engine.received());
        counter("interface_sent_packets", "Packets that the daemon passed on.", at, engine.sent());
        counter("interface_offloaded_packets", "Packets that passed in the kernel on a lease.", at, engine.offloaded());
        counter("interface_limit_drops", "Packets dropped to hold a limit.", at, engine.limitDrops());
        counter("interface_overload_drops", "Packets lost to overload or errors.", at, Status.overloadDrops(side));
        counter("interface_bypassed_packets", "Packets that passed unshaped.", at, side.bypassedPackets());
        counter("interface_overflow_packets", "Packets that found the flow table full.", at, engine.overflowed());
        gauge("interface_queued_packets", "Packets waiting.", at, (double) engine.queued());
        gauge("interface_flows", "Flows in the table.", at, engine.flows());
        gauge("interface_max_flows", "Flows that the table can hold.", at, engine.maxFlows());
        gauge("interface_busy_ratio", "Share of its time that the packet loop works.", at, side.busyFraction());
    }

    private void rule(RuleStatus status) {
        Rule rule = status.rule();
        for (Direction direction : Direction.values()) {
            Labels at = Labels.of("rule", rule.name(), "dev", rule.dev(), "direction", Text.word(direction));
            RuleMeter.Reading reading = status.reading(direction);
            RuleCounters seen = reading.counters();
            counter("rule_bytes", "Bytes passed, as the rule charges them.", at, seen.bytes());
            counter("rule_packets", "Packets passed.", at, seen.packets());
            counter("rule_dropped_packets", "Packets dropped.", at, seen.dropped());
            counter("rule_ecn_marked_packets", "Packets marked in place of a drop.", at, seen.ecnMarked());
            gauge("rule_flows", "Flows that the rule matches.", at, seen.flows());
            gauge(
                    "rule_queue_delay_seconds",
                    "Recent average wait of a packet.",
                    at,
                    (double) RuleStatus.delayNs(reading) / NS_PER_SECOND);
            for (Scope scope : Scope.values()) {
                long rate = rule.rates(scope).get(direction, Unit.BYTES);
                if (rate != 0) {
                    gauge(
                            "rule_limit_bytes_per_second",
                            "A rate that the rule sets.",
                            at.add("scope", Text.word(scope)),
                            (double) rate);
                }
            }
        }
    }

    private void counter(String name, String help, Labels labels, long value) {
        counters.computeIfAbsent(
                        name, _ -> CounterSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(CounterDataPointSnapshot.builder()
                        .labels(labels)
                        .value((double) value)
                        .build());
    }

    private void gauge(String name, String help, Labels labels, double value) {
        gauges.computeIfAbsent(
                        name, _ -> GaugeSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(GaugeDataPointSnapshot.builder()
                        .labels(labels)
                        .value(value)
                        .build());
    }
}
