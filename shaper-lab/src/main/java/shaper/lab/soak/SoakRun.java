package shaper.lab.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import shaper.lab.Echoes;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Running;
import shaper.lab.Wait;

/**
 * One soak. Checked traffic and pings cross {@code eth0} from start to end. A second link takes the flaps, since a link
 * that is down is an outage of its own.
 */
final class SoakRun {
    private static final double MAX_OUTAGE_MS = 300;
    private static final long MIB = 1 << 20;
    /** The compiler and the collector move this much by themselves. */
    private static final long MEMORY_NOISE_BYTES = 16 * MIB;

    private static final String FLAPPING_DEV = "eth1";
    private static final String FLAPPING_FAR = "198.51.100.2";
    private static final int FLAPPING_LIMIT_BITS = 10_000_000;
    private static final int CHANGES_A_ROUND = 5;
    private static final Duration TIME_FOR_A_KILL = Duration.ofSeconds(30);

    private final Lab lab;
    private final Pair link;
    private final Host near;
    private final SplittableRandom random;
    private final RandomRules rules;
    private final String cleanNetwork;
    private final List<Job> traffic = new ArrayList<>();
    private final List<Usage> usage = new ArrayList<>();
    private Job daemon;
    private boolean passed = true;

    private record Usage(long residentBytes, long descriptors) {}

    SoakRun(Lab lab, long seed) {
        this.lab = lab;
        link = lab.pair();
        near = link.near();
        random = new SplittableRandom(seed);
        rules = new RandomRules(near, random);
        makeFlappingLink();
        cleanNetwork = describeNetwork();
        daemon = startDaemon();
    }

    /** Prints what it finds, and returns whether all was well. */
    boolean run(Duration duration, int kills) {
        near.shaper("set link --total 500mbit");
        // A rule that the pings match, with a priority that keeps the random rules from starving them.
        near.shaper("set pings --proto icmp --priority high");
        near.shaper("set flapping --dev " + FLAPPING_DEV + " --total " + FLAPPING_LIMIT_BITS + "bit");
        long seconds = duration.plus(TIME_FOR_A_KILL.multipliedBy(kills + 10L)).toSeconds();
        traffic.add(link.far().startJava(EchoTraffic.class, seconds));
        link.far().awaitListener(EchoTraffic.FIRST_PORT + EchoTraffic.PORTS - 1);
        traffic.add(near.startJava(EchoTraffic.class, seconds, Pair.FAR_V4, Pair.FAR_V6));

        watchForOutages("changes, flaps and freezes", () -> runOneDaemon(duration));
        judgeUsage();
        watchForOutages("kills", () -> killAndRestart(kills));
        // A lost change or a wrong byte has ended the run before this.
        System.out.printf(
                "ok      %d rule changes and %d kills: no acknowledged change lost%n", rules.changes(), kills);

        requireAlive();
        String[] checked = traffic.getLast().stop().out().strip().split(" ", -1);
        long bytes = Long.parseLong(checked[0]);
        long datagrams = Long.parseLong(checked[1]);
        judge(
                bytes > 0 && datagrams > 0,
                "%d MB of TCP and %d datagrams came back intact".formatted(bytes / 1_000_000, datagrams));
        daemon.stop();
        judge(describeNetwork().equals(cleanNetwork), "links and filters are as they were");
        return passed;
    }

    private void runOneDaemon(Duration duration) {
        long startNs = System.nanoTime();
        for (int round = 1; System.nanoTime() - startNs < duration.toNanos(); round++) {
            for (int i = 0; i < CHANGES_A_ROUND; i++) {
                rules.change();
            }
            flap();
            daemon.signal("STOP");
            Wait.sleep(Duration.ofMillis(random.nextInt(600)));
            daemon.signal("CONT");
            rules.verify();
            requireAlive();
            Usage now = new Usage(daemon.residentBytes(), daemon.openDescriptors());
            usage.add(now);
            if (round % 20 == 0) {
                System.out.printf(
                        "        round %d: %d MiB, %d descriptors%n",
                        round, now.residentBytes() / MIB, now.descriptors());
            }
        }
    }

    private void killAndRestart(int kills) {
        for (int kill = 1; kill <= kills; kill++) {
            rules.change();
            rules.changeAcross(() -> {
                requireAlive();
                daemon.kill();
                daemon = startDaemon();
            });
            if (kill % 20 == 0) {
                requireFlappingLinkLimited();
                System.out.printf("        kill %d%n", kill);
            }
        }
    }

    private void flap() {
        if (random.nextBoolean()) {
            near.sh("ip link set %1$s down; ip link set %1$s up".formatted(FLAPPING_DEV));
        } else {
            near.run("ip", "link", "delete", FLAPPING_DEV);
            makeFlappingLink();
        }
        requireFlappingLinkLimited();
    }

    private void requireFlappingLinkLimited() {
        double bits = near.iperf(link.far(), FLAPPING_FAR)
                .udp(3.0 * FLAPPING_LIMIT_BITS)
                .seconds(2)
                .run()
                .received()
                .between(1, 1.9)
                .bitsPerSecond();
        if (Math.abs(bits / FLAPPING_LIMIT_BITS - 1) > 0.25) {
            throw new IllegalStateException(
                    "%s carried %.0f bit/s under a limit of %d".formatted(FLAPPING_DEV, bits, FLAPPING_LIMIT_BITS));
        }
    }

    private void watchForOutages(String during, Runnable work) {
        Running<Echoes> pings = link.ping().every(Duration.ofMillis(10)).startOpenEnded();
        work.run();
        Echoes echoes = pings.await();
        double gapMs = echoes.longestGapMs();
        judge(
                gapMs <= MAX_OUTAGE_MS,
                "longest outage during %s: %.0f ms, over %d pings".formatted(during, gapMs, echoes.sent()));
    }

    /** Compares the last quarter of the run with the second: the first is warm-up. */
    private void judgeUsage() {
        if (usage.size() < 4) {
            System.out.println("        too short a run to judge memory and descriptors");
            return;
        }
        long early = median(1, Usage::residentBytes);
        long late = median(3, Usage::residentBytes);
        judge(
                late <= early + MEMORY_NOISE_BYTES,
                "resident memory: %d MiB early, %d MiB late".formatted(early / MIB, late / MIB));
        early = median(1, Usage::descriptors);
        late = median(3, Usage::descriptors);
        judge(late <= early, "descriptors: %d early, %d late".formatted(early, late));
    }

    private long median(int quarter, ToLongFunction<Usage> field) {
        long[] sorted = usage.subList(usage.size() * quarter / 4, usage.size() * (quarter + 1) / 4).stream()
                .mapToLong(field)
                .sorted()
                .toArray();
        return sorted[sorted.length / 2];
    }

    private void requireAlive() {
        for (Job job : List.of(daemon, traffic.getLast(), traffic.getFirst())) {
            if (!job.isAlive()) {
                throw new IllegalStateException(
                        "ended early with status " + job.await().status() + ": " + job.err());
            }
        }
    }

    private Job startDaemon() {
        return near.startDaemon(
                Pair.DEV, "--state-dir", lab.directory().resolve("state").toString());
    }

    private void makeFlappingLink() {
        lab.connect(near, FLAPPING_DEV, link.far(), FLAPPING_DEV);
        near.address(FLAPPING_DEV, "198.51.100.1/24");
        link.far().address(FLAPPING_DEV, FLAPPING_FAR + "/24");
    }

    private String describeNetwork() {
        return near.sh("ls /sys/class/net; tc filter show dev eth0 ingress; tc filter show dev eth0 egress");
    }

    private void judge(boolean good, String finding) {
        passed &= good;
        System.out.println((good ? "ok      " : "FAILED  ") + finding);
    }
}
