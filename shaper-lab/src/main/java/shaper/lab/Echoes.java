package shaper.lab;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** The replies to a series of pings, in order of arrival. */
public record Echoes(int sent, Duration interval, List<Reply> replies) {
    private static final Pattern REPLY =
            Pattern.compile("^\\[([\\d.]+)] .* icmp_seq=(\\d+) .*time=([\\d.]+) ms$", Pattern.MULTILINE);
    private static final Pattern SENT = Pattern.compile("(\\d+) packets transmitted");
    private static final int SEQUENCE_MASK = 0xffff;

    /** {@code sequence} starts at 1, and wraps at 16 bits. */
    public record Reply(double arrivalEpochSeconds, int sequence, double roundTripMs) {}

    static Echoes parse(String output, Duration interval) {
        int sent = Integer.parseInt(
                SENT.matcher(output).results().findFirst().orElseThrow().group(1));
        List<Reply> replies = REPLY.matcher(output)
                .results()
                .map(line -> new Reply(
                        Double.parseDouble(line.group(1)),
                        Integer.parseInt(line.group(2)),
                        Double.parseDouble(line.group(3))))
                .toList();
        return new Echoes(sent, interval, replies);
    }

    public int received() {
        return replies.size();
    }

    public int lost() {
        return sent - received();
    }

    public double medianMs() {
        return percentileMs(50);
    }

    /** The round-trip time that this share of the replies stayed within. */
    public double percentileMs(double percent) {
        if (replies.isEmpty()) {
            throw new IllegalStateException("none of " + sent + " pings was answered");
        }
        double[] sorted =
                replies.stream().mapToDouble(Reply::roundTripMs).sorted().toArray();
        return sorted[Math.max(0, (int) Math.ceil(percent / 100 * sorted.length) - 1)];
    }

    /** The longest time with no reply, counting pings that went unanswered at the start and the end. */
    public double longestGapMs() {
        double intervalMs = interval.toNanos() / 1e6;
        if (replies.isEmpty()) {
            return sent * intervalMs;
        }
        double longestMs = Math.max(
                (replies.getFirst().sequence() - 1) * intervalMs
                        + replies.getFirst().roundTripMs(),
                ((sent - replies.getLast().sequence()) & SEQUENCE_MASK) * intervalMs);
        for (int i = 1; i < replies.size(); i++) {
            double gapSeconds =
                    replies.get(i).arrivalEpochSeconds() - replies.get(i - 1).arrivalEpochSeconds();
            longestMs = Math.max(longestMs, gapSeconds * 1000);
        }
        return longestMs;
    }
}
