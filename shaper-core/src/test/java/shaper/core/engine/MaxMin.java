package shaper.core.engine;

import java.util.List;
import java.util.function.Predicate;
import shaper.core.rule.Priority;

/**
 * The allocation that the manual promises, worked out as water rising and with nothing of the scheduler: guarantees
 * first, then each priority in turn, the lowest hosts rising together until a limit stops them.
 */
final class MaxMin {
    private static final double STEP = 100;

    static final class Host {
        final Priority priority;
        final double mostBytesPerSecond;
        double bytesPerSecond;

        Host(Priority priority, double mostBytesPerSecond) {
            this.priority = priority;
            this.mostBytesPerSecond = mostBytesPerSecond;
        }
    }

    /** A total or a guarantee, and the hosts under it. */
    record Group(List<Host> hosts, long bytesPerSecond) {
        boolean isFull() {
            return hosts.stream().mapToDouble(host -> host.bytesPerSecond).sum() >= bytesPerSecond;
        }
    }

    private MaxMin() {}

    static void allocate(List<Host> hosts, List<Group> totals, List<Group> guarantees) {
        Predicate<Host> canRise = host -> host.bytesPerSecond < host.mostBytesPerSecond
                && totals.stream().noneMatch(total -> total.hosts().contains(host) && total.isFull());
        for (Group guarantee : guarantees) {
            fill(guarantee.hosts(), canRise.and(_ -> !guarantee.isFull()));
        }
        fill(hosts, canRise);
    }

    private static void fill(List<Host> hosts, Predicate<Host> canRise) {
        for (Priority priority : Priority.values()) {
            List<Host> rising = hosts.stream()
                    .filter(host -> host.priority == priority)
                    .filter(canRise)
                    .toList();
            for (double level = STEP; !rising.isEmpty(); level += STEP) {
                for (Host host : rising) {
                    host.bytesPerSecond = Math.max(host.bytesPerSecond, level);
                }
                rising = rising.stream().filter(canRise).toList();
            }
        }
    }
}
