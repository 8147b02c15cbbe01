package shaper.example;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import shaper.core.limiter.Limit;

@Timeout(60)
class HttpExampleTest {
    @AutoClose
    private final HttpClient http = HttpClient.newHttpClient();

    @Test
    void theServerRefusesPastItsLimitAndSaysForHowLong() throws Exception {
        try (LimitedServer server = new LimitedServer(Limit.perHour(3))) {
            HttpRequest request = HttpRequest.newBuilder(server.uri()).build();
            long startNs = System.nanoTime();
            for (int i = 0; i < 3; i++) {
                assertThat(http.send(request, BodyHandlers.discarding()).statusCode())
                        .isEqualTo(LimitedServer.NO_CONTENT);
            }
            HttpResponse<Void> refusal = http.send(request, BodyHandlers.discarding());
            long elapsedSeconds = Duration.ofNanos(System.nanoTime() - startNs).toSeconds();

            assertThat(refusal.statusCode()).isEqualTo(LimitedServer.TOO_MANY_REQUESTS);
            assertThat(refusal.headers().firstValueAsLong("Retry-After").orElseThrow())
                    .isBetween(1200 - elapsedSeconds, 1200L);
        }
    }

    @Test
    void aPacedClientIsNeverRefused() throws Exception {
        Limit limit = Limit.perSecond(50).withBurst(2);
        try (LimitedServer server = new LimitedServer(limit)) {
            PacedClient client = new PacedClient(http, limit);
            HttpRequest request = HttpRequest.newBuilder(server.uri()).build();
            for (int i = 0; i < 50; i++) {
                assertThat(client.send(request).statusCode()).isEqualTo(LimitedServer.NO_CONTENT);
            }
        }
    }
}
