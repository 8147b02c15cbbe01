package shaper.lab.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import shaper.lab.Pair;
import shaper.lab.Result;
import shaper.lab.Wait;
import shaper.lab.rate.Arrivals;
import shaper.lab.rate.ShapedLink;

/** Other people's qdiscs, filters and firewall rules see each packet once, as it was, and are left alone. */
@Tag("attach")
class CoexistenceIT extends ShapedLink {
    private static final int PINGS = 20;
    /** Classic BPF for "the mark is 0xdeadbeef", since not every kernel has the fw filter. */
    private static final String IS_MARKED = "4,32 0 0 4294963220,21 0 1 3735928559,6 0 0 4294967295,6 0 0 0";

    private static final String SETTINGS =
            "tc qdisc show dev eth0 | sed 's/direct_packets_stat [0-9]*//'; tc filter show dev eth0;"
                    + " tc filter show dev eth0 egress; tc filter show dev eth0 ingress";

    @Test
    void aRootQdiscAndFiltersStillSeeTheMarkAndThePriority() {
        near.sh("""
                ip link add copies up type veth peer name sink; ip link set sink up
                tc qdisc add dev eth0 root handle 1: htb
                tc class add dev eth0 parent 1: classid 1:10 htb rate 100mbit quantum 1500
                tc class add dev eth0 parent 1: classid 1:20 htb rate 100mbit quantum 1500
                tc filter add dev eth0 parent 1: bpf bytecode '%3$s' flowid 1:10
                tc qdisc add dev eth0 clsact
                tc filter add dev eth0 egress pref 10 bpf bytecode '%3$s' \\
                  action mirred egress mirror dev copies
                tc filter add dev eth0 ingress pref 10 protocol ip u32 match ip src %1$s \\
                  action mirred egress mirror dev copies
                nft 'table ip t { chain c { type filter hook output priority 0;
                  ip daddr %1$s meta mark set 0xdeadbeef; ip daddr %2$s meta priority set "1:20"; }; }'
                """.formatted(ALICE, BOB, IS_MARKED));
        String before = near.sh(SETTINGS);
        near.shaper("set pings --proto icmp --addr 192.0.2.0/24 --total 10mbit");

        ping(ALICE);
        ping(BOB);

        assertThat(counter("pings", "out", "packets")).isEqualTo(2 * PINGS);
        assertThat(packets("class show dev eth0 classid 1:10")).isEqualTo(PINGS);
        assertThat(packets("class show dev eth0 classid 1:20")).isEqualTo(PINGS);
        assertThat(packets("filter show dev eth0 egress")).isEqualTo(PINGS);
        assertThat(packets("filter show dev eth0 ingress")).isEqualTo(PINGS);
        daemon.stop();
        assertThat(near.sh(SETTINGS)).isEqualTo(before);
    }

    @Test
    void inboundPacketsKeepTheMarkAndThePriorityThatTheyCameWith() {
        // Otherwise the bridge would show the packet to the firewall before shaper has had it.
        near.sh("sysctl -e -w net.bridge.bridge-nf-call-iptables=0; ip address flush dev eth0");
        near.bridge("br0", Pair.DEV);
        near.address("br0", Pair.NEAR_V4 + "/24");
        near.run(
                "nft",
                "table netdev t { chain c { type filter hook ingress device eth0 priority 0;"
                        + " meta mark set 0x12345678 meta priority set \"3:4\"; }; }");
        near.shaper("set pings --dev br0 --proto udp --total 10mbit");
        Arrivals marked =
                new Arrivals(near, "marked", "iif br0 meta mark 0x12345678 meta priority \"3:4\" udp dport 9");

        link.far().sh("echo hello | socat -u - UDP:" + Pair.NEAR_V4 + ":9");

        Wait.until("it arrives with both", () -> marked.packets() == 1);
        assertThat(counter("pings", "in", "packets")).isOne();
    }

    /** Under tcx shaper runs before them. Under clsact it can't, and must say so. */
    @Test
    void aFilterOrQdiscThatHoldsTheFirstPlaceIsNeverDisturbed() {
        near.sh("tc qdisc add dev eth0 clsact; tc filter add dev eth0 egress pref 1 u32 match u32 0 0 flowid 1:1");
        assertShapesOrExplains("pref 1");

        near.sh("tc qdisc delete dev eth0 clsact; tc qdisc add dev eth0 ingress");
        assertShapesOrExplains("ingress qdisc");
    }

    private void assertShapesOrExplains(String obstacle) {
        String before = near.sh("ip link; " + SETTINGS);
        Result set = near.tryShaper("set", "pings", "--proto", "icmp", "--addr", ALICE, "--total", "10mbit");
        ping(ALICE);
        if (daemon.err().contains("tcx")) {
            assertThat(counter("pings", "out", "packets")).isEqualTo(PINGS);
            near.shaper("rm pings");
        } else {
            assertThat(set.err()).contains(obstacle).hasLineCount(1);
        }
        assertThat(near.sh("ip link; " + SETTINGS)).isEqualTo(before);
    }

    private void ping(String address) {
        assertThat(near.ping(address)
                        .count(PINGS)
                        .every(Duration.ofMillis(5))
                        .run()
                        .lost())
                .isZero();
    }

    private long packets(String tcCommand) {
        return Pattern.compile("Sent \\d+ bytes (\\d+) pkt")
                .matcher(near.sh("tc -s " + tcCommand))
                .results()
                .mapToLong(sent -> Long.parseLong(sent.group(1)))
                .sum();
    }
}
