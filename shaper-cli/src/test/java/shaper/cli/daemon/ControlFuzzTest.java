package shaper.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;
import shaper.cli.Mutations;
import shaper.cli.book.Editor;
import shaper.cli.book.RuleBook;
import shaper.cli.config.RuleLine;
import shaper.cli.control.Exchange;
import shaper.cli.control.Field;
import shaper.cli.control.Peer;
import shaper.cli.control.Request;
import shaper.cli.control.Response;
import shaper.cli.control.Verb;
import shaper.cli.store.Store;
import shaper.core.rule.InvalidRuleException;

class ControlFuzzTest {
    private static final Request FIRST_RULE =
            new Request(Verb.SET).add(Field.NAME, "a").add(Field.OPTION, "total=1mbit");

    static Stream<byte[]> seeds() {
        return Mutations.of(Stream.of(
                        new Request(Verb.SET)
                                .add(Field.NAME, "b")
                                .addAll(Field.OPTION, List.of("addr=10.0.0.0/8,fd00::1", "min=2mbit", "burst=1ms"))
                                .add(Field.FOR, "1h30m"),
                        new Request(Verb.RM).add(Field.NAME, "a"),
                        new Request(Verb.APPLY)
                                .addRules(List.of(RuleLine.read("c dev=lan0 addr=::1 port=1-9 proto=udp total=1mbit"))),
                        new Request(Verb.STATUS)
                                .add(Field.SORT, "rate")
                                .add(Field.TOP, "1")
                                .flag(Field.JSON, true),
                        new Request(Verb.FLOWS).add(Field.TOP, "5").add(Field.ADDR, "::/0"),
                        new Request(Verb.EXPLAIN).addAll(Field.TRAFFIC, List.of("tcp", "[::1]:80", "::2")),
                        new Request(Verb.EXPORT))
                .map(ControlFuzzTest::bytes)
                .toList());
    }

    /** A fault in the daemon is thrown out of the exchange, and fails the test. */
    @MethodSource("seeds")
    @FuzzTest
    void anyBytesGetAReplyAndOnlyAnAllowedSuccessChangesRules(byte[] input) throws IOException {
        for (Peer.Access access : Peer.Access.values()) {
            FakeNetwork network = new FakeNetwork();
            InstantSource clock = InstantSource.fixed(Instant.EPOCH);
            RuleBook book = new RuleBook(network, Store.NONE, _ -> {});
            Editor editor = new Editor(book, network, Optional.empty(), clock);
            Dispatcher daemon = new Dispatcher(
                    new Changes(editor, network, clock, _ -> {}), new Queries(book, editor, network, clock));
            assertThat(succeeds(bytes(FIRST_RULE), Peer.Access.CHANGE, daemon)).isTrue();
            List<RuleBook.Entry> before = book.entries();

            boolean succeeded = succeeds(input, access, daemon);

            assertThat(succeeded && access == Peer.Access.NONE).isFalse();
            if (!succeeded || access != Peer.Access.CHANGE) {
                assertThat(book.entries()).isEqualTo(before);
            }
        }
    }

    private static boolean succeeds(byte[] request, Peer.Access access, Dispatcher daemon) throws IOException {
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        Exchange.serve(new ByteArrayInputStream(request), reply, new Peer(1000, 1, access), daemon);
        try {
            Response response = Response.read(new DataInputStream(new ByteArrayInputStream(reply.toByteArray())));
            assertThat(response.output()).doesNotContainPattern("[\\p{Cc}&&[^\n]]");
            return true;
        } catch (Response.Refusal | InvalidRuleException e) {
            assertThat(e.getMessage()).doesNotContainPattern("\\p{Cc}");
            return false;
        }
    }

    static byte[] bytes(Request request) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            request.writeTo(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
