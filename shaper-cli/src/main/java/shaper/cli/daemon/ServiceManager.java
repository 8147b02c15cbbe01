package shaper.cli.daemon;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import shaper.linux.ffi.UnixDatagram;

/** The messages of sd_notify(3). Outside a service they go nowhere. */
final class ServiceManager {
    private ServiceManager() {}

    static void tell(String state) {
        String socket = System.getenv("NOTIFY_SOCKET");
        try {
            if (socket != null) {
                UnixDatagram.send(socket, state);
            }
        } catch (IOException e) {
            Log.line("warning: the service manager was not told " + state + ": " + e.getMessage());
        }
    }

    /** How often to say that all is well: a third of the watchdog's time, so that one late word is no failure. */
    static Optional<Duration> watchdogPeriod() {
        return Optional.ofNullable(System.getenv("WATCHDOG_USEC"))
                .filter(micros -> micros.matches("[1-9]\\d{0,14}"))
                .map(micros -> Duration.ofNanos(Long.parseLong(micros) * 1000).dividedBy(3));
    }
}
