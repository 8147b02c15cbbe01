package shaper.cli.value;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import shaper.core.rule.Prefix;

/** IP addresses and CIDR blocks. Only literals: a name is never looked up. */
public final class AddressText {
    /** Four parts with no leading zeros, since programs disagree on what 10.1 and 010.0.0.1 mean. */
    private static final String IPV4 = String.join("\\.", Collections.nCopies(4, "(?!0\\d)\\d{1,3}+"));

    private static final Pattern BLOCK =
            Pattern.compile("(" + IPV4 + "|[\\da-fA-F]{0,4}:[\\da-fA-F:.]{1,44})(?: ?/ ?(\\d{1,3}))?");
    private static final int IPV6_GROUPS = 8;
    private static final int MAPPED_PREFIX_BITS = 96;

    private AddressText() {}

    public static Prefix read(String typed) {
        Matcher block = BLOCK.matcher(typed);
        byte[] address;
        try {
            address =
                    InetAddress.ofLiteral(block.matches() ? block.group(1) : "").getAddress();
        } catch (IllegalArgumentException _) {
            throw Text.refuse(
                    typed,
                    "is not an address or block; write one like 192.0.2.7, 10.9.0.0/24 or fd00::/64"
                            + " (no host names, ranges or leading zeros)");
        }
        if (block.group(2) == null) {
            return Prefix.of(address);
        }
        // The JDK reads ::ffff:a.b.c.d as the IPv4 address that such packets really carry.
        boolean mapped = address.length == 4 && typed.contains(":");
        return Prefix.of(address, Integer.parseInt(block.group(2)) - (mapped ? MAPPED_PREFIX_BITS : 0));
    }

    public static boolean isOneAddress(Prefix prefix) {
        return prefix.length() == (prefix.ipv6() ? 128 : 32);
    }

    public static String write(Prefix prefix) {
        String address = prefix.ipv6() ? ipv6(prefix.address()) : ipv4((int) (prefix.high() >>> Integer.SIZE));
        return isOneAddress(prefix) ? address : address + "/" + prefix.length();
    }

    private static String ipv4(int address) {
        return (address >>> 24) + "." + (address >>> 16 & 0xff) + "." + (address >>> 8 & 0xff) + "." + (address & 0xff);
    }

    /** RFC 5952's short form, which the JDK doesn't write. */
    private static String ipv6(byte[] address) {
        ByteBuffer groups = ByteBuffer.wrap(address);
        StringJoiner joined = new StringJoiner(":", ":", ":");
        while (groups.hasRemaining()) {
            joined.add(Integer.toHexString(groups.getChar()));
        }
        String full = joined.toString();
        for (int zeros = IPV6_GROUPS; zeros >= 2; zeros--) {
            String run = ":0".repeat(zeros) + ":";
            int start = full.indexOf(run);
            if (start >= 0) {
                int end = start + run.length();
                return full.substring(Math.min(1, start), start) + "::"
                        + full.substring(end, Math.max(end, full.length() - 1));
            }
        }
        return full.substring(1, full.length() - 1);
    }
}
