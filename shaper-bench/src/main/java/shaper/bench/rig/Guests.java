package shaper.bench.rig;

import static java.util.stream.Collectors.joining;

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
}
