package shaper.cli.report;

import java.io.PrintWriter;
import java.util.List;
import shaper.cli.datapath.DeviceFlow;
import shaper.cli.value.AddressText;
import shaper.cli.value.Endpoint;
import shaper.cli.value.MatchText;
import shaper.cli.value.Rate;
import shaper.cli.value.SizeText;
import shaper.cli.value.Text;
import shaper.cli.value.TimeText;
import shaper.cli.value.Traffic;
import shaper.core.engine.FlowReport;
import shaper.core.packet.FlowKey;
import tools.jackson.core.JsonGenerator;

/** The busiest flows. */
public record FlowsReport(List<DeviceFlow> flows) {
    public void writeText(PrintWriter out) {
        Page page = new Page(out);
        if (flows.isEmpty()) {
            page.line("no flows; only traffic that a rule matches is tracked");
            return;
        }
        int ruleWidth = flows.stream()
                .mapToInt(seen -> String.join(",", seen.flow().rules()).length())
                .reduce("RULE".length(), Math::max);
        int devWidth = flows.stream().mapToInt(seen -> seen.dev().length()).reduce("DEV".length(), Math::max);
        String row = "%11s %8s %5s %-" + devWidth + "s %-3s %-" + ruleWidth + "s %s";
        page.row(row, "RATE", "DELAY", "DROPS", "DEV", "DIR", "RULE", "FLOW");
        for (DeviceFlow seen : flows) {
            FlowReport flow = seen.flow();
            page.row(
                    row,
                    Rate.measured((double) flow.bytesPerSecond()),
                    TimeText.measured(flow.queueDelayNs()),
                    SizeText.counter(flow.dropped()),
                    seen.dev(),
                    Text.word(seen.direction()),
                    String.join(",", flow.rules()),
                    ends(flow));
        }
    }

    public void writeJson(PrintWriter out) {
        Json.write(out, json -> Json.objects(json, "flows", flows, seen -> flow(json, seen)));
    }

    private static void flow(JsonGenerator json, DeviceFlow seen) {
        FlowReport flow = seen.flow();
        json.writeStringProperty("dev", seen.dev());
        json.writeStringProperty("direction", Text.word(seen.direction()));
        json.writeStringProperty("flow", ends(flow));
        if (flow.key().isIp() && !flow.overflow()) {
            traffic(json, traffic(flow.key()));
        }
        Json.strings(json, "rules", flow.rules());
        json.writeBooleanProperty("overflow", flow.overflow());
        json.writeNumberProperty("bytes_per_second", flow.bytesPerSecond());
        json.writeNumberProperty("bytes", flow.bytes());
        json.writeNumberProperty("packets", flow.packets());
        json.writeNumberProperty("dropped", flow.dropped());
        json.writeNumberProperty("queue_delay_ns", flow.queueDelayNs());
        json.writeNumberProperty("queued_bytes", flow.queuedBytes());
    }

    static void traffic(JsonGenerator json, Traffic traffic) {
        json.writeStringProperty("proto", MatchText.protocolName(traffic.protocol()));
        end(json, "src", traffic.source());
        end(json, "dst", traffic.destination());
    }

    private static void end(JsonGenerator json, String name, Endpoint end) {
        json.writeStringProperty(name, AddressText.write(end.address()));
        if (end.port() != FlowKey.NO_PORT) {
            json.writeNumberProperty(name + "_port", end.port());
        }
    }

    private static String ends(FlowReport flow) {
        if (flow.overflow()) {
            return "all that found the table full";
        }
        return flow.key().isIp() ? traffic(flow.key()).write() : "frames that are not IP";
    }

    private static Traffic traffic(FlowKey key) {
        return new Traffic(key.protocol(), end(key, true), end(key, false));
    }

    private static Endpoint end(FlowKey key, boolean source) {
        return new Endpoint(key.address(source), key.hasPorts() ? key.port(source) : FlowKey.NO_PORT);
    }
}
