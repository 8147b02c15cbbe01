package shaper.bench.rig;

import java.time.Duration;
import shaper.core.rule.Direction;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Wait;

/** A fresh pair of namespaces for one trial. Contenders stand at the near end, and shape what it sends. */
public final class Testbed implements AutoCloseable {
    private static final int MAX_FILLING_PASSES = 3;

    private final Lab lab = new Lab();
    private final Pair link = lab.pair();

    public Testbed() {
        // The far end counts what arrives for the guests, and has no route to pass it on.
        near().run("ip", "route", "add", Guests.NETWORK, "via", Pair.FAR_V4);
        // IPv6 announces itself with enough bytes to show under the slowest limit.
        near().sysctl("net.ipv6.conf." + Pair.DEV + ".disable_ipv6", 1);
        link.ping().count(1).run();
    }

    public Lab lab() {
        return lab;
    }

    public Pair link() {
        return link;
    }

    public Host near() {
        return link.near();
    }

    /** Puts all that the near end sends under one limit. The bare link and the relays have none. */
    public void limit(Contender contender, long bitsPerSecond) {
        switch (contender) {
            case SHAPER, NO_OFFLOAD -> {
                startDaemon(contender);
                near().shaper("set all --total out=" + bitsPerSecond + "bit");
            }
            case BARE -> {}
            case RELAY -> Relay.start(near(), Direction.OUT);
            case TWO_WAY_RELAY -> Relay.start(near(), Direction.IN, Direction.OUT);
            case TBF -> tc(Tc.tbf(bitsPerSecond));
            case DEFAULT_HTB -> tc(Tc.defaultHtb(bitsPerSecond));
            case TUNED_HTB -> tc(Tc.tunedHtb(bitsPerSecond));
        }
    }

    public Job startDaemon() {
        return startDaemon(Contender.SHAPER);
    }

    /** The daemon stores its rules, as it does on a real host. */
    public Job startDaemon(Contender variant) {
        String state = "--state-dir=" + lab.directory().resolve("state");
        return variant == Contender.NO_OFFLOAD
                ? near().startDaemon(Pair.DEV, state, "--no-offload")
                : near().startDaemon(Pair.DEV, state);
    }

    /** Writes a rules file, and gives the arguments that apply it. */
    public String applyArguments(String rules) {
        return "apply " + lab.write("rules.toml", rules).getFileName();
    }

    public void apply(String rules) {
        near().shaper(applyArguments(rules));
    }

    public void tc(String batch) {
        near().run("tc", "-batch", lab.write("tc.batch", batch).toString());
    }

    /** Starts a {@link Flood}, and returns once each of its flows has sent a packet. */
    private Job startFlood(int firstGuest, int guests, int flows) {
        Job flood = near().startJava(Flood.class, firstGuest, guests, flows);
        flood.awaitOutput(Flood.READY);
        return flood;
    }

    /** How many packets a second of a {@link Flood} reach the far end. */
    public double floodPacketsPerSecond(int firstGuest, int guests, int flows, Duration warmUp, Duration time) {
        // A process's entry in /proc shows its namespace's counters, so reading them takes no further process.
        Job window = link.far().start("sleep", "infinity");
        Job flood = startFlood(firstGuest, guests, flows);
        Wait.sleep(warmUp);
        long before = receivedPackets(window);
        long startNs = System.nanoTime();
        Wait.sleep(time);
        double perSecond = (receivedPackets(window) - before) / ((System.nanoTime() - startNs) / 1e9);
        if (!flood.isAlive()) {
            throw new IllegalStateException("the flood ended early: " + flood.await());
        }
        flood.kill();
        return perSecond;
    }

    public void sendToEachFlow(int flows) {
        startFlood(0, Math.min(flows, 1000), flows).kill();
    }

    /** Has the daemon hold about this many flows. One pass may not do: it drops what it can't keep up with. */
    public void fillFlows(int flows) {
        for (int pass = 0; pass < MAX_FILLING_PASSES && trackedFlows() < 0.95 * flows; pass++) {
            sendToEachFlow(flows);
        }
    }

    /** How many flows the daemon holds now. */
    public int trackedFlows() {
        return near().status().requiredAt("/interfaces/0/out/flows").asInt();
    }

    private static long receivedPackets(Job inNamespace) {
        String counters = Machine.field("/proc/" + inNamespace.pid() + "/net/dev", Pair.DEV)
                .orElseThrow();
        return Long.parseLong(counters.split(" +", -1)[1]);
    }

    @Override
    public void close() {
        lab.close();
    }
}
