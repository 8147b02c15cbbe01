package shaper.cli.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.PortRange;
import shaper.core.rule.Protocols;
import shaper.core.rule.RuleLimits;

/** Interface names, ports, protocols, and comma lists. */
public final class MatchText {
    private static final int MAX_DEV_BYTES = 15;
    private static final int MAX_PROTOCOL = 255;
    private static final Pattern DEV = Pattern.compile("(?!\\.\\.?$)[^\\p{C}\\p{Z}/:]+");
    private static final Pattern PORTS = Pattern.compile("(\\d{1,9})(?: *[-:\u2013] *(\\d{1,9}))?");
    private static final List<Integer> ICMP = List.of(Protocols.ICMP, Protocols.ICMPV6);

    private MatchText() {}

    /** The entries of all these comma lists. {@code none} is the empty list, and a blank one is a mistake. */
    public static <T> List<T> readList(List<String> values, Function<String, T> reader) {
        if (values.size() == 1 && values.getFirst().equalsIgnoreCase(Text.NONE)) {
            return List.of();
        }
        List<T> entries = new ArrayList<>();
        for (String value : values) {
            for (String entry : value.split(",", RuleLimits.MAX_LIST_LENGTH + 2)) {
                if (entry.isBlank()) {
                    continue;
                }
                if (entries.size() == RuleLimits.MAX_LIST_LENGTH) {
                    throw new InvalidRuleException("a list may have " + RuleLimits.MAX_LIST_LENGTH
                            + " entries; use wider blocks or several rules");
                }
                entries.add(reader.apply(entry.strip()));
            }
        }
        if (entries.isEmpty()) {
            throw new InvalidRuleException("the list is empty; give an entry, or none to match everything");
        }
        return entries;
    }

    /** A name that the kernel would take, and that has nothing in it to act on a terminal. */
    public static String readDev(String typed) {
        if (typed.getBytes(UTF_8).length > MAX_DEV_BYTES || !DEV.matcher(typed).matches()) {
            throw Text.refuse(
                    typed, "is not an interface's name, which is 1 to 15 bytes with no space, / or :; see ip link");
        }
        return typed;
    }

    public static PortRange readPorts(String typed) {
        Matcher range = PORTS.matcher(typed);
        if (!range.matches()) {
            throw Text.refuse(typed, "is not a port or range; write one like 443 or 6881-6889");
        }
        int first = Integer.parseInt(range.group(1));
        int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
        if (Math.max(first, last) > PortRange.MAX_PORT) {
            throw Text.refuse(typed, "is outside the range of ports, 0 to " + PortRange.MAX_PORT);
        }
        return new PortRange(first, last);
    }

    public static String writePorts(PortRange range) {
        return range.width() == 1 ? Integer.toString(range.first()) : range.first() + "-" + range.last();
    }

    /** One number, or for icmp that of IPv4 and then that of IPv6. */
    public static List<Integer> readProtocol(String typed) {
        return switch (typed.toLowerCase(Locale.ROOT)) {
            case "tcp" -> List.of(Protocols.TCP);
            case "udp" -> List.of(Protocols.UDP);
            case "icmp" -> ICMP;
            default -> {
                if (!typed.matches("\\d{1,3}") || Integer.parseInt(typed) > MAX_PROTOCOL) {
                    throw Text.refuse(typed, "is not tcp, udp, icmp or a protocol number from 0 to 255");
                }
                yield List.of(Integer.parseInt(typed));
            }
        };
    }

    /** As a rule's list. One family's ICMP alone stays a number, since the name means both. */
    public static List<String> writeProtocols(List<Integer> protocols) {
        if (protocols.isEmpty()) {
            return List.of();
        }
        boolean bothIcmp = protocols.containsAll(ICMP);
        return protocols.stream()
                .map(number -> ICMP.contains(number) && !bothIcmp ? number.toString() : protocolName(number))
                .distinct()
                .toList();
    }

    public static String protocolName(int protocol) {
        return switch (protocol) {
            case Protocols.TCP -> "tcp";
            case Protocols.UDP -> "udp";
            case Protocols.ICMP, Protocols.ICMPV6 -> "icmp";
            default -> Integer.toString(protocol);
        };
    }
}
