package shaper.cli.datapath;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;

/** TCP frames as a TAP would give them, with only the fields that the engine reads. */
final class MadeUpFrames {
    static final int SEGMENT_BYTES = 1448;

    /** The virtio header, and Ethernet with the carrier. */
    private static final String LINK = "00".repeat(22) + "81000000";

    private static final String TCP = "00".repeat(12) + "5010" + "00".repeat(6);
    private static final byte[] IPV4 =
            HexFormat.of().parseHex(LINK + "0800" + "4500000000004000400600" + "00".repeat(9) + TCP);
    private static final byte[] IPV6 =
            HexFormat.of().parseHex(LINK + "86dd" + "6000000000000640" + "00".repeat(32) + TCP);
    private static final int TCP_BYTES = 20;
    private static final int GSO_TYPE = 1;
    private static final int GSO_SIZE = 4;
    private static final byte GSO_TCP_V4 = 1;
    private static final byte GSO_TCP_V6 = 4;

    private MadeUpFrames() {}

    /** Writes a frame's headers and returns its length. Two flows share a host, and every third is IPv6. */
    static int write(ByteBuffer to, int flow, int segments) {
        boolean ipv6 = flow % 3 == 2;
        byte[] headers = ipv6 ? IPV6 : IPV4;
        int ports = headers.length - TCP_BYTES;
        to.put(0, headers).put(ports, (byte) flow).put(ports - 1, (byte) (flow / 2));
        if (segments > 1) {
            to.order(ByteOrder.nativeOrder())
                    .put(GSO_TYPE, ipv6 ? GSO_TCP_V6 : GSO_TCP_V4)
                    .putShort(GSO_SIZE, (short) SEGMENT_BYTES);
        }
        return headers.length + segments * SEGMENT_BYTES;
    }
}
