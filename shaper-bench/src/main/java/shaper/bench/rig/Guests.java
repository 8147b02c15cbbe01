package shaper.bench.rig;

import static java.util.stream.Collectors.joining;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Numbered addresses beyond the link, and shaper's rules for them. */
public final class Guests {
    public static final String NETWORK = "10.0.0.0/8";

    /** From this number on, guests are never given a rule. */
    public static final int FIRST_STRANGER = 1 << 20;

    /** Each guest's limit, which no benchmark reaches. */
    static final long BITS_PER_SECOND = 1_000_000_000;

    private Guests() {}

    public static String address(int guest) {
        return "10.%d.%d.%d".formatted(guest >> 16, guest >> 8 & 0xff, guest & 0xff);
    }

    /** A rules file with a total for each of the first so many guests, named {@code guest0} and so on. */
    public static String rules(int count) {
        return IntStream.range(0, count)
                .mapToObj(guest -> "[rule.guest%d]\naddr = \"%s\"\ntotal = \"out=%dbit\"\n"
                        .formatted(guest, address(guest), BITS_PER_SECOND))
                .collect(joining("\n"));
    }

    /** A rules file of five kinds of rule in turn, with both families, ranges of ports, and hardly two rates alike. */
    public static String variedRules(int count) {
        SplittableRandom random = new SplittableRandom(1);
        return IntStream.range(0, count)
                .mapToObj(guest ->
                        "[rule.guest%d]\n%s\n".formatted(guest, variedRule(guest, random.nextInt(100, 90_000))))
                .collect(joining("\n"));
    }

    private static String variedRule(int guest, int size) {
        String ipv6 = "2001:db8:%x:%x::".formatted(guest >> 16, guest & 0xffff);
        return switch (guest % 5) {
            case 0 ->
                "addr = ['%s/64', '%s']\nper-host = 'in=%dkbit,out=%dkbit'"
                        .formatted(ipv6, address(guest), size, size / 3);
            case 1 ->
                "addr = '%s'\nproto = 'tcp'\nport = [443, '%d-%d']\ntotal = ['%.1fmbit', '%dpkt/s']"
                        .formatted(address(guest), 2000 + guest % 999, 4000 + guest % 7777, size / 100.0, size);
            case 2 -> "addr = '%s1'\nmin = '%dkbit'\npriority = 'high'".formatted(ipv6, size);
            case 3 ->
                "port = %d\nper-flow = '%dkB/s'\nburst = '%dms'\ncharge = 'ip'"
                        .formatted(10_000 + guest / 5, size, 1 + size % 200);
            default -> "addr = '%s'\nexempt = true".formatted(address(guest));
        };
    }
}
