package shaper.lab.demo;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import shaper.lab.Echoes;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Received;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.Wait;

/** Sets limits as a user would, and prints each beside what iperf3's receiver measured. */
public final class Demo {
    private static final double MBIT = 1e6;
    private static final String ROW = "  %-40s %13s %17s %8s%n";

    private final Pair link;
    private final Job daemon;

    private Demo(Lab lab) {
        link = lab.pair();
        System.out.println("""
                Two new namespaces, joined by a veth pair. Rates are those at iperf3's receiver,
                with the headers of each frame counted in.

                # shaper daemon eth0 &""");
        daemon = link.near().startDaemon(Pair.DEV);
    }

    public static void main(String[] arguments) {
        System.exit(Lab.runProgram(lab -> {
            Demo demo = new Demo(lab);
            System.out.printf(ROW, "", "limit", "measured", "error");
            demo.limitEachDirection();
            demo.limitFastLinks();
            demo.limitFlowsAndShareATotal();
            demo.changeTheRateDuringATransfer();
            demo.killTheDaemon();
            return 0;
        }));
    }

    private void limitEachDirection() {
        shaper("set demo --total in=100mbit,out=1mbit");
        // At this rate TCP takes seconds to mend the losses of its start, and iperf3 sees that data late. So count all.
        row(
                "out, TCP CUBIC, IPv4",
                1,
                link.iperf()
                        .options("--length", "1K")
                        .seconds(10)
                        .run()
                        .received()
                        .bitsPerSecond());
        row(
                "in, TCP BBR, IPv6",
                100,
                link.iperf6().reverse().congestion("bbr").run().bitsPerSecond());
        row(
                "in, UDP offered at 200 Mbit/s",
                100,
                link.iperf().reverse().udp(200 * MBIT).run().bitsPerSecond());
    }

    private void limitFastLinks() {
        shaper("set demo --total in=1gbit,out=10gbit");
        row(
                "in, TCP CUBIC, IPv4",
                1000,
                link.iperf().largeBlocks().reverse().run().bitsPerSecond());
        row("out, TCP CUBIC, IPv6", 10_000, link.iperf6().largeBlocks().run().bitsPerSecond());
    }

    private void limitFlowsAndShareATotal() {
        shaper("set demo --total none --per-flow 100mbit");
        streamRows(100, link.iperf().streams(4).run());

        shaper("set demo --per-flow none --total 100mbit");
        Running<Transfer> streams = link.iperf().streams(4).start();
        Wait.sleep(Duration.ofMillis(500));
        Echoes pings = link.ping().run();
        streamRows(25, streams.await());
        figure("ping beside them, median", "%.2f ms".formatted(pings.medianMs()));
    }

    private void changeTheRateDuringATransfer() {
        Running<Transfer> transfer = link.iperf().seconds(7).start();
        long startNs = System.nanoTime();
        Wait.sleep(Duration.ofMillis(2500));
        shaper("set demo --total 40mbit");
        double changedSeconds = (System.nanoTime() - startNs) / 1e9;
        Received received = transfer.await().received().steady();
        row("one connection, before that command", 100, received.between(0, 2.4).bitsPerSecond());
        row(
                "the same connection, after it",
                40,
                received.between(changedSeconds + 0.1, 7).bitsPerSecond());
    }

    private void killTheDaemon() {
        System.out.println("\n# kill -9 %1");
        Running<Echoes> pings =
                link.ping().every(Duration.ofMillis(2)).count(500).start();
        Wait.sleep(Duration.ofMillis(400));
        daemon.kill();
        figure(
                "longest wait for a ping, sent every 2 ms",
                "%.0f ms".formatted(pings.await().longestGapMs()));
    }

    private void shaper(String line) {
        System.out.println("\n# shaper " + line);
        link.near().shaper(line);
    }

    private static void streamRows(int limitMbit, Transfer transfer) {
        List<Double> rates = transfer.received().steady().streamBitsPerSecond();
        for (int i = 0; i < rates.size(); i++) {
            row("stream %d of %d".formatted(i + 1, rates.size()), limitMbit, rates.get(i));
        }
    }

    private static void row(String traffic, int limitMbit, double bitsPerSecond) {
        double mbit = bitsPerSecond / MBIT;
        System.out.printf(
                ROW,
                traffic,
                limitMbit + " Mbit/s",
                String.format(Locale.ROOT, "%.5g Mbit/s", mbit),
                String.format(Locale.ROOT, "%+.2f%%", (mbit / limitMbit - 1) * 100));
    }

    private static void figure(String what, String value) {
        System.out.println(ROW.formatted(what, "", value, "").stripTrailing());
    }
}
