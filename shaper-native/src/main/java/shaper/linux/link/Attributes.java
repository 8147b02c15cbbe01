package shaper.linux.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/** The attributes of a netlink reply, or those nested in one of them. */
final class Attributes {
    private static final int HEADER_BYTES = 4;
    private static final int TYPE_MASK = 0x3fff;

    private final ByteBuffer bytes;

    Attributes(ByteBuffer message, int offset) {
        bytes = slice(message, offset, message.limit() - offset);
    }

    Optional<ByteBuffer> find(int attribute) {
        for (int at = 0; at + HEADER_BYTES <= bytes.limit(); ) {
            int length = Math.max(bytes.getChar(at), HEADER_BYTES);
            if ((bytes.getChar(at + 2) & TYPE_MASK) == attribute) {
                return Optional.of(slice(bytes, at + HEADER_BYTES, length - HEADER_BYTES));
            }
            at += align(length);
        }
        return Optional.empty();
    }

    /** Empty if it is absent. */
    String string(int attribute) {
        return find(attribute)
                .map(value -> UTF_8.decode(value.limit(value.limit() - 1)).toString())
                .orElse("");
    }

    /** Empty if it is absent. */
    Attributes nested(int attribute) {
        return new Attributes(find(attribute).orElse(ByteBuffer.allocate(0)), 0);
    }

    static int align(int length) {
        return (length + 3) & ~3;
    }

    static ByteBuffer slice(ByteBuffer whole, int offset, int length) {
        return whole.slice(offset, length).order(ByteOrder.nativeOrder());
    }
}
