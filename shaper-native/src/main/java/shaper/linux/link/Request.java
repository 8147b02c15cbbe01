package shaper.linux.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;

/** Builds one rtnetlink message: the header, a fixed part, then attributes. */
final class Request {
    static final int HEADER_BYTES = 16;
    static final int NLM_F_DUMP = 0x300;
    static final int NLM_F_EXCL = 0x200;
    static final int NLM_F_CREATE = 0x400;

    private static final int NLM_F_REQUEST = 1;
    private static final int NLM_F_ACK = 4;
    private static final int MAX_BYTES = 1024;

    private final ByteBuffer bytes = ByteBuffer.allocate(MAX_BYTES).order(ByteOrder.nativeOrder());

    /** The fixed parts in use, ifinfomsg and tcmsg, are a zero family and then 32-bit words. */
    Request(int type, int flags, int... words) {
        bytes.putInt(0).putShort((short) type).putShort((short) (NLM_F_REQUEST | NLM_F_ACK | flags));
        bytes.position(HEADER_BYTES + Integer.BYTES);
        for (int word : words) {
            bytes.putInt(word);
        }
    }

    Request put(int attribute, int value) {
        return nest(attribute, _ -> bytes.putInt(value));
    }

    Request put(int attribute, byte value) {
        return nest(attribute, _ -> bytes.put(value));
    }

    Request put(int attribute, String value) {
        return nest(attribute, _ -> bytes.put(value.getBytes(UTF_8)).put((byte) 0));
    }

    Request nest(int attribute, Consumer<Request> content) {
        int start = bytes.position();
        bytes.putShort((short) 0).putShort((short) attribute);
        content.accept(this);
        bytes.putShort(start, (short) (bytes.position() - start));
        bytes.position(Attributes.align(bytes.position()));
        return this;
    }

    byte[] toBytes(int sequence) {
        bytes.putInt(0, bytes.position()).putInt(Netlink.SEQUENCE_OFFSET, sequence);
        return Arrays.copyOf(bytes.array(), bytes.position());
    }
}
