package shaper.lab.path;

import shaper.lab.Host;

/** The kernel's own protocol counters. */
final class Snmp {
    private Snmp() {}

    /** The sum of the counters whose names, as {@code nstat} has them, fit a pattern such as {@code *CsumErrors}. */
    static long count(Host host, String pattern) {
        return host.run("nstat", "--ignore", "--noupdate", "--zeros", pattern)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> Long.parseLong(line.split(" +", -1)[1]))
                .reduce(Long::sum)
                .orElseThrow();
    }
}
