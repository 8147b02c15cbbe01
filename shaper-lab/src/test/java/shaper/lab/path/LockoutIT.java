package shaper.lab.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import shaper.lab.Echoes;
import shaper.lab.Job;
import shaper.lab.Pair;
import shaper.lab.Running;
import shaper.lab.Wait;
import shaper.lab.rate.Flood;
import shaper.lab.rate.ShapedLink;

/** A flood under a tiny total doesn't lock the administrator out. */
@Tag("attach")
class LockoutIT extends ShapedLink {
    @BeforeEach
    void floodATinyTotal() {
        near.shaper("set all --total 1000 --force");
        // The flood needs no neighbour discovery of its own, and so never pauses.
        link.far().sh("ip neighbour replace 192.0.2.99 lladdr 02:00:00:00:00:99 dev eth0");
        Flood.udp(Flood.FLAT_OUT, 18, 1000).start(link.far(), "192.0.2.99", 30);
    }

    @Test
    void newConnectionsToAnExemptPortWork() {
        near.shaper("set ssh --port 22 --exempt");
        near.start("socat", "TCP6-LISTEN:22,fork", "SYSTEM:echo welcome");
        near.awaitListener(22);

        for (String address : List.of(Pair.NEAR_V4, "[" + Pair.NEAR_V6 + "]")) {
            forgetNeighbours();
            assertThat(link.far().run("socat", "-T", "2", "-u", "TCP:" + address + ":22,connect-timeout=2", "-"))
                    .isEqualTo("welcome\n");
        }
        assertThat(counter("all", "in", "dropped")).isGreaterThan(1000);
    }

    @Test
    void neighbourDiscoveryAndExemptTrafficCrossAFullRing() {
        near.shaper("set probes --proto icmp --exempt");
        // One sender can't outrun the daemon, so it is held back, each time for less than makes traffic bypass it.
        Job brake = near.startSh(
                "for i in $(seq 25); do kill -s STOP %1$d; sleep 0.12; kill -s CONT %1$d; sleep 0.005; done"
                        .formatted(daemon.pid()));
        Wait.sleep(Duration.ofMillis(200));
        List<Running<Echoes>> pings = List.of(
                link.far().ping(Pair.NEAR_V4).start(),
                link.far().ping(Pair.NEAR_V6).start());
        for (int i = 0; i < 4; i++) {
            Wait.sleep(Duration.ofMillis(330));
            forgetNeighbours();
        }

        assertThat(pings).allSatisfy(running -> {
            Echoes echoes = running.await();
            assertThat(echoes.lost()).isLessThanOrEqualTo(2); // A flush can take a packet with it.
            assertThat(echoes.percentileMs(100))
                    .as("a lost request is repeated after 1 s")
                    .isLessThan(950);
        });
        brake.await();
        assertThat(near.status().requiredAt("/interfaces/0/in/drops/ring_full").asLong())
                .isGreaterThan(10_000);
    }

    private void forgetNeighbours() {
        link.far().sh("ip neighbour flush dev eth0");
        near.sh("ip neighbour flush dev eth0");
    }
}
