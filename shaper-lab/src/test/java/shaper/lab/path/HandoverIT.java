package shaper.lab.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import shaper.lab.Lab;
import shaper.lab.Running;
import shaper.lab.Wait;
import shaper.lab.rate.Arrivals;
import shaper.lab.rate.Flood;
import shaper.lab.rate.ShapedLink;

/** Traffic passes between the kernel and the daemon as rules change, with no loss and in order. */
@Tag("attach")
class HandoverIT extends ShapedLink {
    @Test
    void attachingWideningNarrowingAndStoppingKeepTheOrder(Lab lab) {
        // The kernel drops packets while it adds or removes this qdisc, as shaper would without tcx.
        near.sh("tc qdisc add dev eth0 clsact");
        Running<NumberedEchoes> stream = NumberedEchoes.start(lab, link);

        for (int round = 0; round < 2; round++) {
            near.shaper("set other --port 9 --total 1mbit");
            near.shaper("set stream --port 5201 --total 100mbit");
            near.shaper("rm stream");
            near.shaper("set stream --addr 192.0.2.0/24 --total 100mbit");
            near.shaper("rm --all");
        }
        near.shaper("set stream --total 100mbit");
        daemon.stop();

        assertUndisturbed(stream.await());
    }

    @Test
    void reloadingAThousandRulesDisturbsNothing(Lab lab) {
        for (int version = 0; version < 2; version++) {
            int network = version;
            lab.write(
                    version + ".toml",
                    "[rule.stream]\nport = 5201\ntotal = '%dmbit'\n".formatted(100 + version)
                            + IntStream.range(0, 1000)
                                    .mapToObj(i -> "[rule.r%d]\naddr = '10.%d.%d.%d'\ntotal = '1mbit'\n"
                                            .formatted(i, network, i / 256, i % 256))
                                    .collect(Collectors.joining()));
        }
        near.shaper("apply 1.toml");
        Running<NumberedEchoes> stream = NumberedEchoes.start(lab, link);

        for (int reload = 0; reload < 20; reload++) {
            near.shaper("apply " + reload % 2 + ".toml");
        }

        assertUndisturbed(stream.await());
    }

    @Test
    void trafficThatNoRuleCanMatchStaysInTheKernel() {
        near.shaper("set pair --addr " + ALICE + " --port 9 --total 1mbit");
        near.shaper("set gone --addr " + BOB + " --total 1mbit");
        near.shaper("rm gone");
        Arrivals arrivals = new Arrivals(link.far(), "flood", "meta l4proto udp");

        Flood.udp(2000, 100, 100).start(near, ALICE, 5);
        Flood.udp(2000, 100, 100).start(near, BOB, 5);
        Wait.until("the floods arrive", () -> arrivals.packets() > 2000);
        assertThat(Long.parseLong(near.sh("cat /sys/class/net/shaper2o/statistics/tx_packets")
                        .strip()))
                .isLessThan(20);

        near.shaper("set back --addr " + BOB + " --total 1mbit");
        Wait.until("an address that has just missed is diverted", () -> counter("back", "out", "packets") > 100);
    }

    private void assertUndisturbed(NumberedEchoes echoes) {
        assertThat(echoes.received()).isGreaterThan(1000);
        assertThat(echoes.reordered()).isZero();
        assertThat(echoes.lost())
                .as("only a slow receiver loses any")
                .isEqualTo(Snmp.count(near, "UdpRcvbufErrors") + Snmp.count(link.far(), "UdpRcvbufErrors"));
    }
}
