package shaper.lab;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** An iperf3 run with a server of its own. By default: one CUBIC stream to port 5201 for 3 seconds. */
public final class Iperf {
    private static final int ETHERNET_BYTES = 14;
    private static final int UDP_BYTES = 8;
    private static final int TCP_WITH_TIMESTAMPS_BYTES = 32;
    private static final String INTERVAL_SECONDS = "0.1";
    private static final int SLACK_SECONDS = 45;

    /** Newer iperf3 counts only whole blocks, and one of its usual 128 KB is a second at 1 Mbit/s. */
    private static final String SMALL_BLOCK = "8K";

    private final Host client;
    private final Host server;
    private final String address;
    private final List<String> options = new ArrayList<>();
    private int port = 5201;
    private int seconds = 3;
    private String congestion = "cubic";
    private int datagramBytes;

    Iperf(Host client, Host server, String address) {
        this.client = client;
        this.server = server;
        this.address = address;
    }

    public Iperf port(int port) {
        this.port = port;
        return this;
    }

    public Iperf seconds(int seconds) {
        this.seconds = seconds;
        return this;
    }

    public Iperf congestion(String algorithm) {
        congestion = algorithm;
        return this;
    }

    public Iperf streams(int count) {
        return options("--parallel", Integer.toString(count));
    }

    /** For TCP at gigabits, where small reads and writes would hold iperf3 back. */
    public Iperf largeBlocks() {
        return options("--length", "128K");
    }

    /** The server sends. */
    public Iperf reverse() {
        return options("--reverse");
    }

    /** Both send: see {@link Transfer#toServer} and {@link Transfer#toClient}. */
    public Iperf bidirectional() {
        return options("--bidir");
    }

    /** Sends from this one of the client's addresses. */
    public Iperf from(String source) {
        return options("--bind", source);
    }

    /** Each stream offers this much payload, in datagrams of 1,400 bytes. Zero is as fast as it can. */
    public Iperf udp(double bitsPerSecond) {
        return udp(bitsPerSecond, 1400);
    }

    public Iperf udp(double bitsPerSecond, int payloadBytes) {
        datagramBytes = payloadBytes;
        return options("--udp", "--bitrate", Long.toString(Math.round(bitsPerSecond)), "--length", "" + payloadBytes);
    }

    /** Any other options for the client. */
    public Iperf options(String... words) {
        options.addAll(List.of(words));
        return this;
    }

    public Transfer run() {
        return start().await();
    }

    /** Returns as soon as the client has been started. */
    public Running<Transfer> start() {
        List<String> common = List.of("iperf3", "--json", "--interval", INTERVAL_SECONDS, "--port", "" + port);
        List<String> listen = new ArrayList<>(common);
        listen.addAll(List.of("--server", "--one-off", "--bind", address));
        List<String> connect = new ArrayList<>(common);
        connect.addAll(List.of("--client", address, "--time", "" + seconds, "--connect-timeout", "10000"));
        if (datagramBytes == 0) {
            connect.addAll(List.of("--congestion", congestion, "--length", SMALL_BLOCK));
        }
        connect.addAll(options);

        Job listening = server.start(Map.of(), listen);
        server.awaitListener(port);
        Job connecting = client.start(Map.of(), connect);
        return () -> {
            JsonNode clientReport = report(connecting);
            return new Transfer(clientReport, report(listening), frameBytesPerPayloadByte(clientReport));
        };
    }

    private JsonNode report(Job job) {
        Result result = job.await(Duration.ofSeconds((long) seconds + SLACK_SECONDS));
        JsonNode report = result.json();
        if (report.has("error")) {
            throw new IllegalStateException("`" + result.command() + "` failed: " + report.get("error"));
        }
        result.orThrow();
        return report;
    }

    /** Holds for full segments and for datagrams that are not fragmented. */
    private double frameBytesPerPayloadByte(JsonNode clientReport) {
        boolean udp = datagramBytes > 0;
        int payloadBytes = udp
                ? datagramBytes
                : clientReport.requiredAt("/start/tcp_mss_default").asInt();
        int ipBytes = address.contains(":") ? 40 : 20;
        return 1 + (double) (ETHERNET_BYTES + ipBytes + (udp ? UDP_BYTES : TCP_WITH_TIMESTAMPS_BYTES)) / payloadBytes;
    }
}
