package shaper.lab;

import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** What one end of a transfer received, in intervals of about 100 ms. Rates count frame bytes unless they say not. */
public record Received(List<Interval> intervals, double frameBytesPerPayloadByte) {
    private static final double RAMP_SECONDS = 0.5;
    private static final double CLOSING_SECONDS = 0.15;

    /** Times run from the start of the transfer. {@code payloadBytes} has an entry for each stream. */
    public record Interval(double startSeconds, double endSeconds, List<Long> payloadBytes) {}

    static Received parse(JsonNode report, double frameBytesPerPayloadByte) {
        double seconds = report.requiredAt("/start/test_start/duration").asDouble();
        List<Interval> intervals = report.required("intervals")
                .valueStream()
                .map(interval -> new Interval(
                        interval.requiredAt("/sum/start").asDouble(),
                        interval.requiredAt("/sum/end").asDouble(),
                        interval.required("streams")
                                .valueStream()
                                .filter(stream -> !stream.required("sender").asBoolean())
                                .map(stream -> stream.required("bytes").asLong())
                                .toList()))
                // The server goes on counting until the client's goodbye reaches it.
                .filter(interval -> seconds == 0 || interval.startSeconds() < seconds)
                .toList();
        return new Received(intervals, frameBytesPerPayloadByte);
    }

    /** Without the first half second, when the sender finds its rate, and the last moments, when it stops. */
    public Received steady() {
        return between(RAMP_SECONDS, intervals.getLast().endSeconds() - CLOSING_SECONDS);
    }

    /** The intervals whose middle lies between these times. */
    public Received between(double fromSeconds, double toSeconds) {
        List<Interval> within = intervals.stream()
                .filter(interval -> {
                    double middle = (interval.startSeconds() + interval.endSeconds()) / 2;
                    return middle >= fromSeconds && middle < toSeconds;
                })
                .toList();
        if (within.isEmpty()) {
            throw new IllegalStateException("iperf3 reported nothing from " + fromSeconds + " to " + toSeconds + " s");
        }
        return new Received(within, frameBytesPerPayloadByte);
    }

    public double bitsPerSecond() {
        return streamBitsPerSecond().stream().mapToDouble(Double::doubleValue).sum();
    }

    /** The figure that iperf3 itself shows. */
    public double payloadBitsPerSecond() {
        return bitsPerSecond() / frameBytesPerPayloadByte;
    }

    public List<Double> streamBitsPerSecond() {
        double seconds = intervals.getLast().endSeconds() - intervals.getFirst().startSeconds();
        return IntStream.range(0, intervals.getFirst().payloadBytes().size())
                .mapToObj(stream -> payloadBytes(stream) * frameBytesPerPayloadByte * Byte.SIZE / seconds)
                .toList();
    }

    public List<Double> intervalBitsPerSecond() {
        return intervals.stream()
                .map(interval -> new Received(List.of(interval), frameBytesPerPayloadByte).bitsPerSecond())
                .toList();
    }

    private long payloadBytes(int stream) {
        return intervals.stream()
                .mapToLong(interval -> interval.payloadBytes().get(stream))
                .sum();
    }
}
