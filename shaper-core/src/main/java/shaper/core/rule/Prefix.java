package shaper.core.rule;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A block of addresses, or one address. The bits are left-aligned in {@code high} and {@code low}, so an IPv4 address
 * is the top half of {@code high}. Bits past the length are cleared.
 */
public record Prefix(boolean ipv6, long high, long low, int length) {
    public Prefix {
        int bits = ipv6 ? 128 : 32;
        if (length < 0 || length > bits) {
            throw new InvalidRuleException(
                    "an IPv" + (ipv6 ? 6 : 4) + " prefix length must be from 0 to " + bits + ", not " + length);
        }
        high &= mask(length);
        low &= mask(length - 64);
    }

    /** The block of this length around an address of 4 or 16 bytes. */
    public static Prefix of(byte[] address, int length) {
        ByteBuffer bits = ByteBuffer.wrap(Arrays.copyOf(address, 16));
        return new Prefix(address.length == 16, bits.getLong(), bits.getLong(), length);
    }

    /** One address of 4 or 16 bytes. */
    public static Prefix of(byte[] address) {
        return of(address, address.length * 8);
    }

    /** A word with its first {@code bits} bits set. */
    public static long mask(int bits) {
        return bits <= 0 ? 0 : bits >= 64 ? -1L : -1L << (64 - bits);
    }

    /** The block's first address, in 4 or 16 bytes. */
    public byte[] address() {
        return Arrays.copyOf(ByteBuffer.allocate(16).putLong(high).putLong(low).array(), ipv6 ? 16 : 4);
    }

    public boolean contains(boolean addressIsIpv6, long addressHigh, long addressLow) {
        return ipv6 == addressIsIpv6 && (addressHigh & mask(length)) == high && (addressLow & mask(length - 64)) == low;
    }

    public boolean contains(Prefix other) {
        return length <= other.length && contains(other.ipv6, other.high, other.low);
    }
}
