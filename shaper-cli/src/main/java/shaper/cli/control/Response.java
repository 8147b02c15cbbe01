package shaper.cli.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import shaper.core.rule.InvalidRuleException;

/** The client's end of a reply. It is read whole before it is printed, so a pager never holds the daemon up. */
public record Response(String output, List<String> warnings) {
    /** The daemon's own account of a failure, as opposed to a broken connection. */
    public static final class Refusal extends IOException {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }

    /** Reads a reply, and throws the daemon's failure if it is one. */
    public static Response read(DataInputStream in) throws IOException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        List<String> warnings = new ArrayList<>();
        while (true) {
            Frame frame = Request.constant(Frame.values(), in.readUnsignedByte());
            int length = in.readInt();
            byte[] bytes = in.readNBytes(Math.max(0, length));
            if (bytes.length != length) {
                throw new EOFException();
            }
            switch (frame) {
                case OUTPUT -> output.write(bytes);
                case WARNING -> warnings.add(new String(bytes, UTF_8));
                case FAILED -> throw new Refusal(new String(bytes, UTF_8));
                case INVALID -> throw new InvalidRuleException(new String(bytes, UTF_8));
                case DONE -> {
                    return new Response(output.toString(UTF_8), warnings);
                }
            }
        }
    }
}
