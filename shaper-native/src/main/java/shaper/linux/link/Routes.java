package shaper.linux.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The routing table, as {@code /proc} shows it. */
public final class Routes {
    // Columns: interface, destination, gateway, flags, references, use, metric, mask.
    private static final Pattern IPV4_DEFAULT =
            Pattern.compile("(?<dev>[^*\\s]\\S*)\\s+0{8}(?:\\s+\\S+){4}\\s+(?<metric>\\d+)\\s+0{8}\\s.*");
    // Columns: destination and length, source and length, gateway, metric, references, use, flags, interface.
    private static final Pattern IPV6_DEFAULT =
            Pattern.compile("0{32} 00(?: \\S+){3} (?<metric>\\S+)(?: \\S+){3}\\s+(?!lo$)(?<dev>\\S+)");

    private Routes() {}

    /** The interface of the best IPv4 default route, or else of the best IPv6 one. */
    public static Optional<String> defaultDevice() throws IOException {
        Optional<String> ipv4 = best(Path.of("/proc/self/net/route"), IPV4_DEFAULT, 10);
        return ipv4.isPresent() ? ipv4 : best(Path.of("/proc/self/net/ipv6_route"), IPV6_DEFAULT, 16);
    }

    private static Optional<String> best(Path table, Pattern defaultRoute, int metricRadix) throws IOException {
        if (!Files.exists(table)) {
            return Optional.empty();
        }
        try (Stream<String> lines = Files.lines(table, UTF_8)) {
            return lines.map(defaultRoute::matcher)
                    .filter(Matcher::matches)
                    .min(Comparator.comparingLong(route -> Long.parseLong(route.group("metric"), metricRadix)))
                    .map(route -> route.group("dev"));
        }
    }
}
