package shaper.lab.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.rate.ShapedLink;

/** Large packets, cut packets and fragments arrive whole. */
@Tag("attach")
class IntegrityIT extends ShapedLink {
    /**
     * A veth peer trusts an unfinished checksum. So the daemon runs on a router whose interfaces finish every packet in
     * software, after the daemon has cut and marked it, and the receiver then really checks it.
     */
    @Test
    void aFileArrivesIntactThroughCuttingAndMarking(Lab lab) {
        Host far = link.far();
        Host inner = Routed.behind(lab, link);
        near.sh("ethtool -K eth0 tx off; ethtool -K lan0 tx off");
        for (Host end : List.of(inner, far)) {
            end.sysctl("net.ipv4.tcp_ecn", 1);
        }
        near.shaper("set link --total 40mbit");
        near.sh("head -c 3000000 /dev/urandom > sent");

        List<Job> receivers = List.of(
                sendFile(inner, far, Pair.FAR_V4, 7001),
                sendFile(inner, far, "[" + Pair.FAR_V6 + "]", 7002),
                sendFile(far, inner, Routed.INNER_V4, 7003),
                sendFile(far, inner, "[" + Routed.INNER_V6 + "]", 7004));

        String hash = near.sh("sha256sum < sent");
        assertThat(receivers).allSatisfy(job -> assertThat(job.await().out()).isEqualTo(hash));
        for (Host end : List.of(inner, far)) {
            assertThat(Snmp.count(end, "*CsumErrors")).isZero();
            assertThat(Snmp.count(end, "*InHdrErrors")).isZero();
            assertThat(Snmp.count(end, "IpExtInCEPkts")).isPositive();
            assertThat(Snmp.count(end, "Ip6InCEPkts")).isPositive();
        }
    }

    private static Job sendFile(Host from, Host to, String address, int port) {
        Job receiver = to.startSh("socat -u TCP6-LISTEN:" + port + " - | sha256sum");
        to.awaitListener(port);
        // Option 13 at level 6 is TCP_CONGESTION. BBR would never build the queue that gets packets marked.
        from.start(
                "socat",
                "-u",
                "-b",
                "65536",
                "OPEN:sent",
                "TCP:" + address + ":" + port + ",setsockopt-string=6:13:cubic");
        return receiver;
    }

    @Test
    void fragmentsTakeTheirPortsRule() {
        near.shaper("set port --port 5201-5208 --per-flow 20mbit");

        List<Running<Transfer>> under = datagramsEveryWay(5201, 5 * MBIT);
        List<Running<Transfer>> over = datagramsEveryWay(5205, 40 * MBIT);

        assertThat(under)
                .allSatisfy(each -> assertThat(each.await().lostDatagrams()).isZero());
        // iperf3 counts whole datagrams alone, so fragments sent in vain would show as a low rate.
        assertThat(over)
                .allSatisfy(each -> assertThat(each.await().bitsPerSecond()).isCloseTo(20 * MBIT, MARGIN));
    }

    private List<Running<Transfer>> datagramsEveryWay(int port, double bitsPerSecond) {
        return List.of(
                link.iperf().port(port).udp(bitsPerSecond, 8000).start(),
                link.iperf().port(port + 1).udp(bitsPerSecond, 8000).reverse().start(),
                link.iperf6().port(port + 2).udp(bitsPerSecond, 8000).start(),
                link.iperf6().port(port + 3).udp(bitsPerSecond, 8000).reverse().start());
    }

    @ParameterizedTest
    @ValueSource(ints = {9000, 65_000})
    void theMtuCanBeRaisedWhileItRuns(int mtu) {
        setMtu(1280);
        near.shaper("set link --total 100mbit");
        assertLargestPingPasses(1280);

        setMtu(mtu);

        assertLargestPingPasses(mtu);
        Transfer both = link.iperf().seconds(2).bidirectional().run();
        assertThat(both.toServer().steady().bitsPerSecond()).isCloseTo(100 * MBIT, MARGIN);
        assertThat(both.toClient().steady().bitsPerSecond()).isCloseTo(100 * MBIT, MARGIN);
    }

    private void setMtu(int mtu) {
        for (Host host : List.of(near, link.far())) {
            host.sh("ip link set eth0 mtu " + mtu);
        }
    }

    private void assertLargestPingPasses(int mtu) {
        long before = counter("link", "in", "bytes");
        near.sh("ping -c 1 -W 3 -M do -s %d %s".formatted(mtu - 28, Pair.FAR_V4));
        near.sh("ping -c 1 -W 3 -M do -s %d %s".formatted(mtu - 48, Pair.FAR_V6));
        assertThat(counter("link", "in", "bytes") - before).isGreaterThan(2L * mtu);
    }
}
