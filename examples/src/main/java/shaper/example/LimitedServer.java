package shaper.example;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import shaper.core.limiter.KeyedLimiter;
import shaper.core.limiter.Limit;

/** A server on loopback that limits each client address, and tells a client that it refuses when to come back. */
final class LimitedServer implements AutoCloseable {
    static final int NO_CONTENT = 204;
    static final int TOO_MANY_REQUESTS = 429;

    private static final int MAX_CLIENTS = 100_000;
    private static final int NO_BODY = -1;

    private final KeyedLimiter<String> clients;
    private final HttpServer server;

    LimitedServer(Limit limit) throws IOException {
        clients = new KeyedLimiter<>(limit, MAX_CLIENTS);
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::answer);
        server.start();
    }

    URI uri() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String client = exchange.getRemoteAddress().getAddress().getHostAddress();
            if (clients.tryAcquire(client)) {
                exchange.sendResponseHeaders(NO_CONTENT, NO_BODY);
            } else {
                // The header counts whole seconds. Rounded down, it would invite a retry that is refused again.
                Duration wait = clients.timeUntilAvailable(client, 1);
                long seconds = Math.ceilDiv(wait.toNanos(), 1_000_000_000L);
                exchange.getResponseHeaders().set("Retry-After", Long.toString(seconds));
                exchange.sendResponseHeaders(TOO_MANY_REQUESTS, NO_BODY);
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
