package shaper.lab;

import tools.jackson.databind.JsonNode;

/** Both ends' reports of an iperf3 run. Every rate is the receiver's. */
public record Transfer(JsonNode clientReport, JsonNode serverReport, double frameBytesPerPayloadByte) {
    public Received toServer() {
        return Received.parse(serverReport, frameBytesPerPayloadByte);
    }

    public Received toClient() {
        return Received.parse(clientReport, frameBytesPerPayloadByte);
    }

    /** What arrived in a run that goes one way. */
    public Received received() {
        return isReverse() ? toClient() : toServer();
    }

    /** The steady rate of a run that goes one way, in frame bits. */
    public double bitsPerSecond() {
        return received().steady().bitsPerSecond();
    }

    /** TCP segments that the sender sent again. */
    public long retransmits() {
        return clientReport.requiredAt("/end/sum_sent/retransmits").asLong();
    }

    /** UDP datagrams that the receiver found missing. */
    public long lostDatagrams() {
        return sumAtReceiver("/udp/lost_packets");
    }

    /** UDP datagrams that arrived after a later one. */
    public long reorderedDatagrams() {
        return sumAtReceiver("/udp/out_of_order");
    }

    private long sumAtReceiver(String field) {
        return (isReverse() ? clientReport : serverReport)
                .requiredAt("/end/streams")
                .valueStream()
                .mapToLong(stream -> stream.requiredAt(field).asLong())
                .sum();
    }

    private boolean isReverse() {
        return clientReport.requiredAt("/start/test_start/reverse").asInt() == 1;
    }
}
