package shaper.cli.report;

import java.io.PrintWriter;
import java.util.List;
import shaper.cli.book.RuleMeter;
import shaper.cli.datapath.DirectionReport;
import shaper.cli.datapath.InterfaceReport;
import shaper.cli.value.Text;
import shaper.core.engine.EngineCounters;
import shaper.core.policy.RuleCounters;
import shaper.core.rule.Direction;
import shaper.core.schedule.DropCause;
import tools.jackson.core.JsonGenerator;

/** The status for programs. Its names are a promise: add to them, and change none. */
public final class StatusJson {
    private StatusJson() {}

    public static void write(Status status, List<RuleStatus> shown, PrintWriter out) {
        Json.write(out, json -> {
            Json.objects(json, "interfaces", status.interfaces(), report -> networkInterface(json, report));
            json.writeNumberProperty("rule_count", status.rules().size());
            Json.objects(json, "rules", shown, rule -> rule(json, rule));
            Json.strings(json, "notes", status.hints());
        });
    }

    private static void networkInterface(JsonGenerator json, InterfaceReport report) {
        json.writeStringProperty("name", report.name());
        json.writeStringProperty("state", Text.word(report.state()));
        if (!report.reason().isEmpty()) {
            json.writeStringProperty("reason", report.reason());
        }
        for (Direction direction : Direction.values()) {
            DirectionReport side = Status.side(report, direction);
            if (side != null) {
                Json.object(json, Text.word(direction), () -> side(json, side));
            }
        }
    }

    private static void side(JsonGenerator json, DirectionReport side) {
        EngineCounters engine = side.engine();
        json.writeNumberProperty("received", engine.received());
        json.writeNumberProperty("sent", engine.sent());
        json.writeNumberProperty("offloaded", engine.offloaded());
        json.writeNumberProperty("queued", engine.queued());
        json.writeNumberProperty("limit_drops", engine.limitDrops());
        json.writeNumberProperty("overload_drops", Status.overloadDrops(side));
        Json.object(json, "drops", () -> {
            for (DropCause cause : DropCause.values()) {
                json.writeNumberProperty(RuleJson.key(cause), engine.dropped().getOrDefault(cause, 0L));
            }
            json.writeNumberProperty("ring_full", side.overloadDrops());
        });
        json.writeNumberProperty("bypassed", side.bypassedPackets());
        json.writeNumberProperty("flows", engine.flows());
        json.writeNumberProperty("max_flows", engine.maxFlows());
        json.writeNumberProperty("overflowed", engine.overflowed());
        json.writeNumberProperty("late_ns", engine.lateNs());
        json.writeNumberProperty("busy", side.busyFraction());
    }

    private static void rule(JsonGenerator json, RuleStatus status) {
        RuleJson.write(json, status.state(), status.rule());
        json.writeBooleanProperty("matched", status.hasMatched());
        for (Direction direction : Direction.values()) {
            RuleMeter.Reading reading = status.reading(direction);
            RuleCounters counters = reading.counters();
            Json.object(json, Text.word(direction), () -> {
                json.writeNumberProperty("bytes", counters.bytes());
                json.writeNumberProperty("packets", counters.packets());
                json.writeNumberProperty("dropped", counters.dropped());
                json.writeNumberProperty("ecn_marked", counters.ecnMarked());
                json.writeNumberProperty("bytes_per_second", reading.bytesPerSecond());
                json.writeNumberProperty("packets_per_second", reading.packetsPerSecond());
                json.writeNumberProperty("flows", counters.flows());
                json.writeNumberProperty("queue_delay_ns", RuleStatus.delayNs(reading));
                json.writeStringProperty(
                        "limit",
                        StatusText.Limit.widest(status.rule(), direction).text());
                RuleJson.limits(json, status.rule(), direction);
            });
        }
    }
}
