package shaper.core.engine;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import shaper.core.flow.FlowTracker;
import shaper.core.flow.Flows;
import shaper.core.packet.FlowKey;
import shaper.core.policy.Policy;
import shaper.core.policy.RuleState;

/**
 * Reads the flow table from outside the engine's thread, with no lock, so that it never holds up a packet. The price is
 * that a flow which is replaced while it is read may be missed or reported with mixed figures.
 */
final class BusiestFlows {
    private static final Comparator<FlowReport> QUIETEST_FIRST =
            Comparator.comparingLong(FlowReport::bytesPerSecond).thenComparingLong(FlowReport::bytes);

    private BusiestFlows() {}

    static List<FlowReport> of(FlowTracker tracker, long nowNs, FlowFilter filter, int top) {
        Flows flows = tracker.flows;
        PriorityQueue<FlowReport> busiest = new PriorityQueue<>(QUIETEST_FIRST);
        FlowKey key = new FlowKey();
        for (int flow = flows.highestId(); flow > 0 && top > 0; flow--) {
            long rate = flows.bytesPerSecond(flow, nowNs);
            Policy policy = tracker.findPolicy(flow);
            if (policy == null
                    || !filter.accepts(policy)
                    || (busiest.size() == top && !beats(rate, flows.sentBytes(flow), busiest.element()))) {
                continue;
            }
            flows.readKey(flow, key);
            if (filter.accepts(key)) {
                List<String> rules =
                        Arrays.stream(policy.rules).map(RuleState::name).toList();
                busiest.add(new FlowReport(
                        key,
                        rules,
                        policy.overflowFlow() == flow,
                        rate,
                        flows.sentBytes(flow),
                        flows.sentPackets(flow),
                        flows.droppedPackets(flow),
                        flows.delayNs(flow),
                        flows.backlogBytes(flow)));
                key = new FlowKey();
            }
            if (busiest.size() > top) {
                busiest.remove();
            }
        }
        return busiest.stream().sorted(QUIETEST_FIRST.reversed()).toList();
    }

    private static boolean beats(long rate, long bytes, FlowReport other) {
        return rate != other.bytesPerSecond() ? rate > other.bytesPerSecond() : bytes > other.bytes();
    }
}
