package shaper.lab.rate;

import java.time.Duration;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import shaper.lab.Host;
import shaper.lab.Wait;

/** Counts the packets that reach a host and match an nftables expression. A super-packet counts as one. */
public final class Arrivals {
    private static final Pattern READING = Pattern.compile("packets (\\d+) bytes (\\d+)[^@]*@(\\d+)");
    private static final int ETHERNET_BYTES = 14;

    private final Host host;
    private final String table;

    public record Rate(double packetsPerSecond, double bitsPerSecond) {}

    private record Reading(long packets, long frameBytes, long timeNs) {}

    /** Discards what it has counted, so that the host does not answer a flood. */
    public Arrivals(Host host, String name, String match) {
        this(host, name, match, "drop");
    }

    public static Arrivals passing(Host host, String name, String match) {
        return new Arrivals(host, name, match, "accept");
    }

    private Arrivals(Host host, String name, String match, String verdict) {
        String rule = match + " counter " + verdict;
        this.host = host;
        table = "inet " + name;
        host.run(
                "nft",
                "table %s { chain c { type filter hook prerouting priority -500; %s; }; }".formatted(table, rule));
    }

    public long packets() {
        return read().packets();
    }

    public Rate over(Duration time) {
        Reading first = read();
        Wait.sleep(time);
        Reading last = read();
        double seconds = (last.timeNs() - first.timeNs()) / 1e9;
        return new Rate(
                (last.packets() - first.packets()) / seconds, (last.frameBytes() - first.frameBytes()) * 8 / seconds);
    }

    private Reading read() {
        MatchResult reading = READING.matcher(host.sh("nft list table " + table + "; date +@%s%N"))
                .results()
                .findFirst()
                .orElseThrow();
        long packets = Long.parseLong(reading.group(1));
        return new Reading(
                packets, Long.parseLong(reading.group(2)) + packets * ETHERNET_BYTES, Long.parseLong(reading.group(3)));
    }
}
