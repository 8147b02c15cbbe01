package shaper.cli.metrics;

import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Supplier;
import shaper.cli.report.Status;

/** Serves {@code /metrics}. Nothing is gathered between scrapes. */
public final class MetricsServer {
    /** The JDK's server would otherwise wait on a slow client for ever, and take any number of them. */
    private static final Map<String, String> SERVER_LIMITS = Map.of(
            "sun.net.httpserver.maxReqTime", "5",
            "sun.net.httpserver.maxRspTime", "30",
            "jdk.httpserver.maxConnections", "64");

    private MetricsServer() {}

    public static Closeable start(InetSocketAddress address, Supplier<Status> status) throws IOException {
        SERVER_LIMITS.forEach(System.getProperties()::putIfAbsent);
        PrometheusRegistry registry = new PrometheusRegistry();
        registry.register((MultiCollector) () -> Metrics.of(status.get()));
        try {
            return HTTPServer.builder()
                    .inetAddress(address.getAddress())
                    .port(address.getPort())
                    .registry(registry)
                    .buildAndStart();
        } catch (IOException e) {
            throw new IOException(
                    "cannot serve metrics on port " + address.getPort() + " of " + address.getHostString() + " ("
                            + e.getMessage() + "); give --metrics another address or port",
                    e);
        }
    }
}
