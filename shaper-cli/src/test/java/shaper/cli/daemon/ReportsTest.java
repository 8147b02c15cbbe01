package shaper.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import shaper.cli.datapath.DirectionReport;
import shaper.core.engine.EngineCounters;
import shaper.core.schedule.DropCause;
import tools.jackson.databind.JsonNode;

class ReportsTest extends Rig {
    @Test
    void statusJsonHasThePromisedFields() {
        ok("set iperf --port 5201 --per-flow in=10mbit");
        JsonNode status = ok("status --json").json();
        assertThat(status.at("/interfaces/0/name").asString()).isEqualTo("eth0");
        assertThat(status.at("/interfaces/0/state").asString()).isEqualTo("attached");
        assertThat(status.at("/rules/0/dev").asString()).isEqualTo("eth0");
        assertThat(status.at("/rules/0/out").propertyNames()).contains("bytes", "packets", "dropped", "ecn_marked");
        assertThat(status.at("/rules/0/in/limits").toString()).isEqualTo("{\"per_flow_bytes_per_second\":1250000}");
    }

    @Test
    void statusPointsOutEachWayOfNotBeingShaped() {
        ok("set a --total 1mbit");
        assertThat(ok("status --json").json().get("notes")).hasSize(1);
        EngineCounters engine =
                new EngineCounters(9, 1, 0, Map.of(DropCause.STALE, 3L, DropCause.POLICED, 5L), 1, 1000, 7, 0, 0);
        network.reports.put("eth0", new DirectionReport(engine, 11, 10, 0.97));
        assertThat(unwrapped(ok("")))
                .contains(
                        "a has matched nothing",
                        "eth0 out: 11 packets bypassed",
                        "eth0 out: 13 packets lost to overload",
                        "table of 1,000 flows has been full",
                        "the daemon is the bottleneck, 97% busy");
    }

    @Test
    void statusOfManyLongRulesIsShortAndFitsEightyColumns() {
        ok("apply "
                + file(IntStream.range(0, 500)
                        .mapToObj(i -> "[rule." + "n".repeat(61) + i + "]\ndev = 'eth0'\nper-host = '999.999mbit'\n"
                                + "addr = '2001:db8:aaaa:bbbb:cccc:dddd:eeee:" + i + ",fd00:1:2:3:4:5:6:" + i + "'\n")
                        .collect(Collectors.joining())));
        Run status = ok("status");
        assertThat(status.out().lines()).hasSizeLessThan(250).allMatch(line -> line.length() <= 80);
        assertThat(unwrapped(status)).contains("25 busiest of 500 rules", "and 495 more have matched nothing");
        assertThat(ok("status --all").out().lines().filter(line -> line.startsWith("  out")))
                .hasSize(500);
        assertThat(ok("status --json").json().get("rules")).hasSize(500);
    }

    @Test
    void explainNamesTheTightestLimitAndWhyOthersLost() {
        ok("set link --total in=95mbit,out=3mbit");
        ok("set guests --addr 10.9.0.0/24 --per-host 2mbit --per-flow 1mbit");
        ok("set boss --addr 10.9.0.7 --per-host 8mbit");
        ok("set web --addr 10.9.0.0/24 --port 443 --per-flow 9mbit");
        String line = "explain tcp 10.9.0.7:5000 192.0.2.1:443";
        assertThat(unwrapped(ok(line)))
                .contains(
                        "in (eth0 receives it): the tightest is boss, each host 1 MB/s (8 Mbit/s) for 10.9.0.7",
                        "out (eth0 sends it): the tightest is link, total 375 kB/s (3 Mbit/s)",
                        "(2 Mbit/s) for 10.9.0.7, because boss matches a longer prefix",
                        "(1 Mbit/s), because web matches a narrower port range");
        assertThat(ok(line + " --json")
                        .json()
                        .at("/out/tightest/0/bytes_per_second")
                        .asLong())
                .isEqualTo(375_000);
        ok("set free --proto tcp --exempt");
        assertThat(unwrapped(ok(line)))
                .contains("not limited, because free exempts it")
                .doesNotContain("tightest");
        assertThat(unwrapped(ok(line + " --dev lan0"))).contains("no rule matches");
    }

    @Test
    void anOddInterfaceNameStaysDataInJsonAndToml() {
        network.devices.add("a\"\\{b}=#");
        ok("set a --total 1mbit --dev a\"\\{b}=#");
        assertThat(ok("status --json").json().at("/rules/0/dev").asString()).isEqualTo("a\"\\{b}=#");
        assertThat(ok("apply " + file(ok("export").out())).out()).startsWith("unchanged");
    }

    private static String unwrapped(Run run) {
        return run.out().replaceAll("\n +", " ");
    }
}
