package shaper.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Checks the instruments against the kernel's own shaper, with no daemon. */
@WithLab
class LabIT {
    @Test
    void readsTheRateThatTbfSets(Lab lab) {
        Pair link = lab.pair();
        link.near().sh("tc qdisc add dev eth0 root tbf rate 20mbit burst 32k latency 20ms");
        link.far().sh("tc qdisc add dev eth0 root tbf rate 10mbit burst 32k limit 10k");

        assertThat(link.iperf().seconds(2).run().bitsPerSecond()).isCloseTo(20e6, withinPercentage(10));
        Transfer flood = link.iperf6().reverse().udp(20e6, 500).seconds(2).run();
        assertThat(flood.bitsPerSecond()).isCloseTo(10e6, withinPercentage(10));
        assertThat(flood.lostDatagrams()).isPositive();
    }

    @Test
    void delaysALinkAndSeesAnOutage(Lab lab) {
        Pair link = lab.delayedPair(Duration.ofMillis(40));
        assertThat(link.ping().count(20).run().medianMs()).isBetween(39.0, 60.0);

        link.far().sysctl("net.ipv4.icmp_echo_ignore_all", 1);
        Running<Echoes> pings = link.ping().count(50).start();
        Wait.sleep(Duration.ofMillis(400));
        link.far().sysctl("net.ipv4.icmp_echo_ignore_all", 0);
        assertThat(pings.await().longestGapMs()).isGreaterThan(200);
    }

    @Test
    void endsACommandThatOverruns(Lab lab) {
        Job sleeper = lab.host("idle").start("sleep", "60");
        assertThatThrownBy(() -> sleeper.await(Duration.ofMillis(50))).hasMessageContaining("ran past");
        assertThat(sleeper.isAlive()).isFalse();
    }

    @Test
    void leavesNothingBehindWhenTheJvmIsStopped(Lab lab) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Job jvm = lab.start(
                Map.of(), List.of(java, "-cp", System.getProperty("java.class.path"), Abandoned.class.getName()));
        jvm.awaitOutput("ready");
        List<String> made = jvm.stop().out().lines().toList();

        assertThat(lab.run("ip", "netns", "list")).doesNotContain(made.get(0));
        assertThat(ProcessHandle.of(Long.parseLong(made.get(1)))).isEmpty();
        assertThat(Path.of(made.get(2))).doesNotExist();
    }

    static final class Abandoned {
        public static void main(String[] arguments) {
            Lab lab = new Lab();
            Host host = lab.host("abandoned");
            Job frozen = host.start("sleep", "60");
            frozen.signal("STOP");
            System.out.printf("%s%n%d%n%s%nready%n", host.namespace(), frozen.pid(), lab.directory());
            Wait.sleep(Duration.ofMinutes(1));
        }
    }
}
