package shaper.cli.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import shaper.cli.control.ControlServer;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Response;
import shaper.cli.control.Verb;

@Timeout(120)
class ControlSocketTest extends Rig {
    private static final Request SET =
            new Request(Verb.SET).add(Field.NAME, "a").add(Field.OPTION, "total=1mbit");

    @Test
    void moreSilentAndSlowClientsThanThereAreSeatsBlockNobody() throws IOException {
        List<SocketChannel> idlers = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            idlers.add(send(Arrays.copyOf(ControlFuzzTest.bytes(SET), i % 2 * 12)));
        }
        ok("set b --total 1mbit");
        assertThatThrownBy(() -> reply(idlers.getFirst())).isInstanceOf(IOException.class);
        for (SocketChannel idler : idlers) {
            idler.close();
        }
    }

    @Test
    void aHalfClosedClientIsAnsweredAndHalfARequestChangesNothing() throws IOException {
        byte[] whole = ControlFuzzTest.bytes(SET);
        SocketChannel cut = send(Arrays.copyOf(whole, whole.length - 1)).shutdownOutput();
        assertThatThrownBy(() -> reply(cut)).hasMessageContaining("cut short");
        assertThat(network.inForce).isEmpty();
        assertThat(reply(send(whole).shutdownOutput()).output()).startsWith("created a");
    }

    @Test
    void anOversizedRequestIsRefusedBeforeItIsSent() throws IOException {
        byte[] start = Arrays.copyOf(ControlFuzzTest.bytes(SET), 14);
        ByteBuffer.wrap(start).putInt(10, Request.MAX_BYTES);
        assertThatThrownBy(() -> reply(send(start))).hasMessageContaining("limit of 1 MiB");
    }

    @Test
    void anotherProtocolIsRefused() {
        assertThatThrownBy(() -> reply(send("GET / HTTP/1.1\r\n".getBytes(UTF_8))))
                .hasMessageContaining("same protocol");
    }

    @Test
    void replacesAStaleSocketAndNothingElse() throws IOException {
        Path stale = folder.resolve("stale.sock");
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(stale))
                .close();
        new ControlServer(stale, faults::add).close();

        assertThatThrownBy(() -> new ControlServer(socket(), faults::add)).hasMessageContaining("already listens");
        Path precious = Files.writeString(folder.resolve("precious"), "data");
        assertThatThrownBy(() -> new ControlServer(precious, faults::add)).hasMessageContaining("not a socket");
        assertThat(precious).hasContent("data");
        ok("status");
    }

    private SocketChannel send(byte[] bytes) throws IOException {
        SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket()));
        channel.write(ByteBuffer.wrap(bytes));
        return channel;
    }

    private static Response reply(SocketChannel channel) throws IOException {
        try (channel) {
            return Response.read(new DataInputStream(Channels.newInputStream(channel)));
        }
    }
}
