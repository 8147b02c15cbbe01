package shaper.core.engine;

import java.util.List;
import shaper.core.packet.FlowKey;

/**
 * One flow as it is now. Bytes are those of its frames.
 *
 * @param rules the names of the rules that count it, the most specific first
 * @param overflow whether it stands for all the flows of those rules that found the table full; the key is the latest's
 * @param bytesPerSecond over the last half second to a second
 */
public record FlowReport(
        FlowKey key,
        List<String> rules,
        boolean overflow,
        long bytesPerSecond,
        long bytes,
        long packets,
        long dropped,
        long queueDelayNs,
        int queuedBytes) {}
