package shaper.lab.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;
import shaper.lab.WithLab;
import tools.jackson.databind.JsonNode;

/** Commands given while traffic flows. */
@WithLab
class LiveChangeIT {
    private static final int RELOADS = 20;

    @Test
    void reloadingAThousandRulesLosesAndReordersNothing(Lab lab) {
        Pair link = lab.pair();
        Host host = link.near();
        host.startDaemon("eth0");
        lab.write("0.toml", thousandRules(0));
        lab.write("1.toml", thousandRules(1));
        host.shaper("apply 1.toml");
        int reloads = 0;
        // A slow machine takes several transfers to get through the reloads.
        while (reloads < RELOADS) {
            long before = sent(host);
            Running<Transfer> udp =
                    link.iperf().udp(2e6).options("-w", "200K").seconds(8).start();
            long endNs = System.nanoTime() + 7_000_000_000L;
            while (System.nanoTime() < endNs) {
                assertThat(host.shaper("apply " + reloads++ % 2 + ".toml").out())
                        .contains("1000 changed");
            }
            Transfer transfer = udp.await();
            assertThat(transfer.lostDatagrams()).isZero();
            assertThat(transfer.reorderedDatagrams()).isZero();
            assertThat(sent(host) - before).isGreaterThan(1000);
        }
    }

    @Test
    void settingAgainChangingAndRemovingLeaveTheTransferAndOtherRulesAlone(Lab lab) {
        Pair link = lab.pair();
        Host host = link.near();
        host.startDaemon("eth0");
        host.shaper("set iperf --port 5201 --total 20mbit");
        Job transfer = startLongTransfer(link, 1);
        Wait.until("the transfer runs", () -> sent(host) > 100);
        long before = sent(host);

        assertThat(host.shaper("set iperf --port 5201 --total 20mbit").out()).startsWith("unchanged");
        assertThat(host.shaper("set other --total 50mbit").out()).startsWith("created");
        assertThat(host.shaper("set other --total 50mbit").out()).startsWith("unchanged");
        assertThat(host.shaper("set other --total 70mbit").out()).startsWith("changed");
        assertThat(host.shaper("set iperf --total in=30mbit").out()).startsWith("changed");
        host.shaper("rm other");

        assertThat(sent(host)).isGreaterThan(before);
        Wait.until("the rate is still the limit", () -> near(host.rule("iperf").get("out"), 2.5e6));
        assertThat(transfer.isAlive()).isTrue();
    }

    @Test
    void statusAndFlowsShowWhatIsHappening(Lab lab) {
        Pair link = lab.pair();
        Host host = link.near();
        host.startDaemon("eth0");
        host.shaper("set iperf --port 5201 --per-flow 8mbit");
        host.shaper("set typo --port 5210 --total 8mbit");
        startLongTransfer(link, 2);

        Wait.until(
                "status shows both streams' rate", () -> near(host.rule("iperf").get("out"), 2e6));
        Wait.until(
                "flows shows one stream's rate",
                () -> near(flows(host, "--top 1").path(0), 1e6));

        JsonNode flows = flows(host, "--rule iperf --addr " + Pair.FAR_V4 + " --top 2");
        assertThat(flows).hasSize(2).allSatisfy(flow -> {
            assertThat(flow.get("src").asString()).isEqualTo(Pair.NEAR_V4);
            assertThat(flow.get("dst_port").asInt()).isEqualTo(5201);
            assertThat(flow.get("direction").asString()).isEqualTo("out");
        });
        assertThat(flows(host, "--rule typo")).isEmpty();
        assertThat(flows(host, "--addr 10.0.0.0/8")).isEmpty();
        assertThat(host.shaper("flows").out()).contains("iperf tcp " + Pair.NEAR_V4);
        assertThat(host.shaper("status").out()).contains("note: typo has matched nothing");
    }

    @Test
    void theEchoSaysWhoSendsByTheRoutes(Lab lab) {
        Host router = lab.pair().near();
        lab.connect(router, "lan0", lab.host("guest"), "eth0");
        router.address("lan0", "10.9.0.1/24");
        router.startDaemon("eth0");
        assertThat(router.shaper("set lan --dev lan0 --addr 10.9.0.0/24 --total in=5mbit")
                        .out())
                .contains("in (from 10.9.0.0/24)");
        assertThat(router.shaper("set uplink --addr 10.9.0.0/24 --total in=5mbit")
                        .out())
                .contains("in (to 10.9.0.0/24)");
    }

    /** It outlasts the commands however slow the machine is, and ends with the lab. */
    private static Job startLongTransfer(Pair link, int streams) {
        link.far().start("iperf3", "-s");
        link.far().awaitListener(5201);
        return link.near().start("iperf3", "-c", Pair.FAR_V4, "-P", Integer.toString(streams), "-t", "180");
    }

    private static boolean near(JsonNode figures, double bytesPerSecond) {
        return Math.abs(figures.path("bytes_per_second").asDouble(0) / bytesPerSecond - 1) < 0.1;
    }

    private static JsonNode flows(Host host, String options) {
        return host.shaper("flows --json " + options).json().get("flows");
    }

    private static long sent(Host host) {
        return host.rule("iperf").at("/out/packets").asLong();
    }

    /** Every rule differs between the variants, the one that carries the traffic in its match as well as its rate. */
    private static String thousandRules(int variant) {
        return "[rule.iperf]\nport = '5201-%d'\ntotal = '%dmbit'\n".formatted(5201 + variant, 20 + variant)
                + IntStream.range(1, 1000)
                        .mapToObj(i -> "[rule.r%d]\naddr = '10.%d.%d.%d'\ntotal = '1mbit'\n"
                                .formatted(i, variant, i / 256, i % 256))
                        .collect(Collectors.joining());
    }
}
