package shaper.lab.path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import shaper.lab.Host;
import shaper.lab.Iperf;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Result;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;
import shaper.lab.rate.ShapedLink;

/** Interfaces of many kinds, stacked, side by side, and coming and going. */
@Tag("attach")
class InterfacesIT extends ShapedLink {
    @Test
    void aTunDeviceIsLimited() {
        tunnel(near, 1, Pair.FAR_V4);
        tunnel(link.far(), 2, Pair.NEAR_V4);
        near.shaper("set vpn --dev tun0 --addr 10.8.0.2,fd00:8::2 --per-flow in=6mbit,out=3mbit");

        List<Iperf> transfers = List.of(
                near.iperf(link.far(), "10.8.0.2").port(5201),
                near.iperf(link.far(), "fd00:8::2").port(5202),
                near.iperf(link.far(), "10.8.0.2").port(5203).reverse(),
                near.iperf(link.far(), "fd00:8::2").port(5204).reverse());

        assertRates(transfers, 3, 3, 6, 6);
    }

    /** Stands for WireGuard: an interface with no Ethernet header, whose packets cross the link in UDP. */
    private static void tunnel(Host host, int number, String peer) {
        host.sh("ip tuntap add tun0 mode tun; ip link set tun0 up mtu 1400");
        host.address("tun0", "10.8.0." + number + "/24", "fd00:8::" + number + "/64");
        // At ordinary priority, a busy machine would make the tunnel the bottleneck.
        host.startSh("exec nice -n -15 socat -d -d TUN,tun-name=tun0,iff-no-pi UDP-DATAGRAM:" + peer
                        + ":4500,bind=:4500")
                .awaitOutput("starting data transfer loop");
    }

    @Test
    void aBridgeWhoseFirewallRedirectsIsRefused() {
        assumeTrue(near.sh("ls /proc/sys/net").contains("bridge"), "this kernel's bridges have no firewall");
        near.bridge("br0", Pair.DEV);
        near.sysctl("net.bridge.bridge-nf-call-iptables", 1);
        near.run("nft", "add table ip t; add chain ip t out { type nat hook postrouting priority 100; }");
        near.shaper("set bridge --dev br0 --total 10mbit");
        near.shaper("rm bridge");
        near.run("nft", "add chain ip t in { type nat hook prerouting priority -100; }");

        assertThat(near.tryShaper("set", "bridge", "--dev", "br0", "--total", "10mbit")
                        .err())
                .contains("DNAT", "its ports");
        near.shaper("set port --dev eth0 --total 10mbit");
    }

    @Test
    void aBridgeAndItsPortAreBothShaped() {
        near.sh("ip address flush dev eth0");
        near.bridge("br0", Pair.DEV);
        near.sh("ip link set br0 address 02:00:00:00:00:99");
        near.address("br0", Pair.NEAR_V4 + "/24");
        // A bridge also takes in frames for its ports' addresses, which the trip must not turn into another host's.
        String portAddress = near.sh("cat /sys/class/net/eth0/address").strip();
        link.far().sh("ip neighbour replace %s lladdr %s dev eth0".formatted(Pair.NEAR_V4, portAddress));
        near.shaper("set port --dev eth0 --per-flow in=10mbit,out=20mbit");
        near.shaper("set bridge --dev br0 --per-flow in=20mbit,out=5mbit");

        assertRates(List.of(link.iperf(), link.iperf().port(5202).reverse()), 5, 10);

        for (String direction : List.of("in", "out")) {
            assertThat((double) counter("port", direction, "bytes"))
                    .as("each packet is charged once on each")
                    .isCloseTo(counter("bridge", direction, "bytes"), MARGIN);
        }
    }

    @Test
    void behindNatOnlyTheInnerInterfaceSeesTheClient(Lab lab) {
        Host inner = Routed.behind(lab, link);
        near.run("nft", "table ip nat { chain c { type nat hook postrouting priority 100; oif eth0 masquerade; }; }");
        near.shaper("set outer --dev eth0 --addr " + Routed.INNER_V4 + " --total 1mbit");
        near.shaper("set inner --dev lan0 --addr " + Routed.INNER_V4 + " --per-flow in=5mbit,out=10mbit");
        near.shaper("set uplink --dev eth0 --total 100mbit");

        Iperf upload = inner.iperf(link.far(), Pair.FAR_V4);
        Iperf download = inner.iperf(link.far(), Pair.FAR_V4).port(5202).reverse();
        assertRates(List.of(upload, download), 5, 10);

        assertThat(counter("uplink", "out", "packets")).isPositive();
        assertThat(counter("outer", "out", "packets")).isZero();
        assertThat(near.shaper("status outer").out()).contains("matched nothing");
    }

    @Test
    void longNamesThatDifferAtTheEndAreIndependent(Lab lab) {
        Host first = neighbour(lab, "abcdefghijklmn1", 1);
        Host second = neighbour(lab, "abcdefghijklmn2", 2);
        near.shaper("set first --dev abcdefghijklmn1 --total 5mbit");
        near.shaper("set second --dev abcdefghijklmn2 --total 15mbit");

        assertRates(List.of(near.iperf(first, "10.1.0.2"), near.iperf(second, "10.2.0.2")), 5, 15);
    }

    @Test
    void rulesFollowANameThatAppearsFlapsAndIsMadeAgain(Lab lab) {
        lab.write("rules.toml", "[rule.late]\ndev = 'late0'\ntotal = '10mbit'\n");
        near.shaper("apply rules.toml");
        assertThat(state()).isEqualTo("waiting");

        Host neighbour = neighbour(lab, "late0", 1);
        assertLimitedSoon(neighbour);

        near.sh("for i in 1 2 3; do ip link set late0 down; ip link set late0 up; done");
        assertLimitedSoon(neighbour);

        near.sh("ip link delete late0");
        neighbour = neighbour(lab, "late0", 1);
        assertLimitedSoon(neighbour);

        near.sh("ip link set late0 down; ip link set late0 name other0; ip link set other0 up");
        Wait.until("the rule waits again", () -> state().equals("waiting"));
        assertThat(counter("late", "out", "flows")).isZero();
        assertThat(near.sh("ip link; tc qdisc")).doesNotContain("alias shaper:", "clsact");

        near.sh("ip link set other0 down; ip link set other0 name late0; ip link set late0 up");
        assertLimitedSoon(neighbour);
    }

    private void assertLimitedSoon(Host neighbour) {
        Wait.until("it is attached", Duration.ofSeconds(2), () -> state().equals("attached"));
        assertThat(near.iperf(neighbour, "10.1.0.2").seconds(1).run().bitsPerSecond())
                .isBetween(5 * MBIT, 15 * MBIT);
    }

    private String state() {
        return near.status().requiredAt("/interfaces/0/state").asString();
    }

    @Test
    void interfacesThatCannotSurviveTheTripAreRefused() {
        near.sh("ip link add meta0 type vxlan dstport 4789 external; ip link property add dev eth0 altname uplink");
        near.shaper("set link --total 10mbit");
        String tap = near.sh("ls /sys/class/net | grep shaper | head -n 1").strip();

        assertRefused("lo", "loopback");
        assertRefused("meta0", "metadata tunnel");
        assertRefused("uplink", "alternative name of eth0");
        assertRefused(tap, "shaper's own");
        assertThat(near.status().required("interfaces")).hasSize(1);
    }

    private void assertRefused(String dev, String reason) {
        Result result = near.tryShaper("set", "bad", "--dev", dev, "--total", "10mbit");
        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(reason).hasLineCount(1);
    }

    /** A host at 10.N.0.2, on a new interface of the near end. */
    private Host neighbour(Lab lab, String dev, int network) {
        Host host = lab.host("neighbour");
        lab.connect(near, dev, host, Pair.DEV);
        near.address(dev, "10." + network + ".0.1/24");
        host.address(Pair.DEV, "10." + network + ".0.2/24");
        return host;
    }

    private static void assertRates(List<Iperf> transfers, int... mbit) {
        List<Running<Transfer>> running = transfers.stream().map(Iperf::start).toList();
        for (int i = 0; i < mbit.length; i++) {
            Transfer transfer = running.get(i).await();
            assertThat(transfer.bitsPerSecond())
                    .as("transfer %d, by interval %s", i, transfer.received().intervalBitsPerSecond())
                    .isCloseTo(mbit[i] * MBIT, MARGIN);
        }
    }
}
