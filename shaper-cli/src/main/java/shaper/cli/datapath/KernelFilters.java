package shaper.cli.datapath;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import shaper.core.rule.Match;
import shaper.core.rule.Rule;
import shaper.linux.bpf.CoarseFilter;
import shaper.linux.bpf.FilterId;
import shaper.linux.bpf.Programs;
import shaper.linux.bpf.Ring;

/** Keeps an interface's coarse filters in step with its rules, without reordering the traffic that changes sides. */
final class KernelFilters {
    /** A ring that a flood never lets empty is not waited for. */
    private static final long MAX_DRAIN_NS = 200_000_000;

    private final CoarseFilter live;
    private final CoarseFilter leaving;
    private final CoarseFilter exempt;
    private final List<Ring> rings;

    KernelFilters(Programs programs, List<Ring> rings) {
        live = programs.filter(FilterId.LIVE);
        leaving = programs.filter(FilterId.LEAVING);
        exempt = programs.filter(FilterId.EXEMPT);
        this.rings = rings;
    }

    /** Starts diverting these rules' traffic. All or nothing. */
    void widen(Collection<Rule> rules) throws IOException {
        List<Match> matches = matches(rules);
        live.add(matches);
        try {
            exempt.add(exemptMatches(rules));
        } catch (IOException e) {
            live.remove(matches);
            throw e;
        }
    }

    /** Hands back to the kernel the traffic that only these rules matched. None of it may be queued in the engines. */
    void narrow(Collection<Rule> rules) {
        List<Match> matches = matches(rules);
        exempt.remove(exemptMatches(rules));
        try {
            leaving.add(matches);
        } catch (IOException outOfKernelMemory) {
            // Removing a rule must work even so, at the risk of reordering the few packets in the ring.
            live.remove(matches);
            return;
        }
        rings.forEach(ring -> ring.open(FilterId.LEAVING));
        live.remove(matches);
        drain(FilterId.LEAVING);
        leaving.remove(matches);
    }

    /** Hands back all traffic, for good. */
    void release() {
        drain(FilterId.LIVE);
    }

    private void drain(FilterId filter) {
        rings.forEach(ring -> ring.drain(filter));
        for (Ring ring : rings) {
            Patience.await(MAX_DRAIN_NS, () -> ring.isDrained(filter));
            ring.shut(filter);
        }
    }

    private static List<Match> matches(Collection<Rule> rules) {
        return rules.stream().map(Rule::match).toList();
    }

    private static List<Match> exemptMatches(Collection<Rule> rules) {
        return rules.stream().filter(Rule::exempt).map(Rule::match).toList();
    }
}
