package shaper.cli.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import shaper.cli.value.Text;

/** The daemon's end of a reply. Output streams out as it is written, so a long report takes no memory. */
public final class Reply {
    private static final int BUFFER_BYTES = 32 << 10;

    private final DataOutputStream socket;
    private final PrintWriter out;
    private final List<String> warnings = new ArrayList<>();

    Reply(OutputStream stream) {
        socket = new DataOutputStream(new BufferedOutputStream(stream, BUFFER_BYTES));
        out = new PrintWriter(new OutputFrames(), false, UTF_8);
    }

    /** The command's standard output. Writing never fails: a client that has gone must not undo its change. */
    public PrintWriter out() {
        return out;
    }

    public void warn(String warning) {
        warnings.add(warning);
    }

    void end(Frame outcome, String message) throws IOException {
        out.flush();
        for (String warning : warnings) {
            sendLine(Frame.WARNING, warning);
        }
        sendLine(outcome, message);
        socket.flush();
    }

    private void sendLine(Frame frame, String line) throws IOException {
        byte[] bytes = Text.printable(line).getBytes(UTF_8);
        send(frame, bytes, 0, bytes.length);
    }

    private void send(Frame frame, byte[] bytes, int offset, int length) throws IOException {
        socket.writeByte(frame.ordinal());
        socket.writeInt(length);
        socket.write(bytes, offset, length);
    }

    private final class OutputFrames extends OutputStream {
        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            send(Frame.OUTPUT, bytes, offset, length);
        }
    }
}
