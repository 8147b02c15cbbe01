package shaper.example;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import shaper.core.limiter.Limit;

/** Sends the same requests to a limited server twice: all at once, and then paced. */
public final class HttpExample {
    private static final Limit LIMIT = Limit.perMinute(120).withBurst(4);
    private static final int REQUESTS = 8;

    private HttpExample() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (HttpClient http = HttpClient.newHttpClient()) {
            show("All at once", request -> http.send(request, HttpResponse.BodyHandlers.discarding()));
            show("Paced", new PacedClient(http, LIMIT)::send);
        }
    }

    private static void show(String title, Client client) throws IOException, InterruptedException {
        System.out.println(title);
        try (LimitedServer server = new LimitedServer(LIMIT)) {
            HttpRequest request = HttpRequest.newBuilder(server.uri()).build();
            long startNs = System.nanoTime();
            for (int i = 0; i < REQUESTS; i++) {
                HttpResponse<Void> response = client.send(request);
                String advice = response.headers()
                        .firstValue("Retry-After")
                        .map(seconds -> "  Retry-After: " + seconds)
                        .orElse("");
                System.out.printf(
                        "  %.1f s  %d%s%n", (System.nanoTime() - startNs) / 1e9, response.statusCode(), advice);
            }
        }
    }

    private interface Client {
        HttpResponse<Void> send(HttpRequest request) throws IOException, InterruptedException;
    }
}
