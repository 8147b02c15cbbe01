package shaper.lab.path;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Pattern;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;

/** Frames that the kernel would not make by itself, sent through a packet socket and caught byte for byte. */
final class Frames {
    static final int BYTES = 500;

    private static final String ADDRESSES = "020000000002" + "020000000001";

    private Frames() {}

    /** A frame of these bytes after its two addresses, padded with zeros. */
    static byte[] frame(String hex) {
        return ByteBuffer.allocate(BYTES)
                .put(HexFormat.of().parseHex(ADDRESSES + hex.replace(" ", "")))
                .array();
    }

    /** In hex, an IPv4 header for a UDP datagram of 400 bytes in all. Its checksum is left out. */
    static String ipv4(String destination) {
        return "4500 0190 0001 0000 4011 0000" + hex("198.51.100.1") + hex(destination);
    }

    /** In hex, an IPv6 header for 400 bytes of payload. */
    static String ipv6(int nextHeader, String destination) {
        return "6000 0000 0190 %02x40".formatted(nextHeader) + hex("2001:db8:1::1") + hex(destination);
    }

    static String udp(int port) {
        return "3039 %04x 0100 0000".formatted(port);
    }

    private static String hex(String address) {
        return HexFormat.of().formatHex(InetAddress.ofLiteral(address).getAddress());
    }

    /** Sends copies of a frame back to back. */
    static void send(Lab lab, Host from, byte[] frame, int copies) throws IOException {
        Path file = lab.directory().resolve("frames");
        Files.writeString(file, new String(frame, ISO_8859_1).repeat(copies), ISO_8859_1);
        from.run("socat", "-u", "-b", "" + frame.length, "OPEN:" + file, "INTERFACE:" + Pair.DEV);
    }

    /** What arrives at a host from now on. */
    static final class Capture {
        private final Path file;

        Capture(Lab lab, Host at) {
            file = lab.directory().resolve(at.namespace() + ".pcap");
            Job tcpdump = at.startSh(
                    "exec tcpdump -i eth0 -Q in -s 1000 -B 8192 --immediate-mode -U -w - > '%s'".formatted(file));
            tcpdump.awaitOutput("listening");
        }

        /** How many exact copies of a frame there have been. */
        long copiesOf(byte[] frame) {
            try {
                return Pattern.compile(new String(frame, ISO_8859_1), Pattern.LITERAL)
                        .matcher(Files.readString(file, ISO_8859_1))
                        .results()
                        .count();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
