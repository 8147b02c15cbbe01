package shaper.example;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import shaper.core.limiter.Limit;
import shaper.core.limiter.Limiter;

/** Sends one request at a time, as fast as a server's limit allows, and is never refused. */
final class PacedClient {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final HttpClient http;
    private final Limiter pace;

    /** The server's burst must be at least 2. */
    PacedClient(HttpClient http, Limit serverLimit) {
        this.http = http;
        // A request that is held up on its way arrives close before the next. One spare permit covers that.
        pace = new Limiter(serverLimit.withBurst(serverLimit.burst() - 1));
    }

    HttpResponse<Void> send(HttpRequest request) throws IOException, InterruptedException {
        if (!pace.tryAcquire(1, PATIENCE)) {
            throw new HttpTimeoutException("the limit allows no request within " + PATIENCE);
        }
        return http.send(request, HttpResponse.BodyHandlers.discarding());
    }
}
