package shaper.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import shaper.cli.book.Editor;
import shaper.cli.book.RuleBook;
import shaper.cli.command.Main;
import shaper.cli.control.ControlServer;
import shaper.cli.store.Journal;
import shaper.cli.store.RuleState;
import shaper.cli.store.Store;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The real command, socket, rule book and store in one process, over a made-up network and clock. */
abstract class Rig {
    record Run(int status, String out, String err) {
        JsonNode json() {
            return JsonMapper.shared().readTree(out);
        }
    }

    @TempDir
    Path folder;

    final List<String> log = new CopyOnWriteArrayList<>();
    final List<Throwable> faults = new CopyOnWriteArrayList<>();
    FakeNetwork network;
    RuleBook book;
    Optional<String> daemonDev = Optional.empty();
    volatile boolean prepareFails;
    volatile boolean commitFails;

    private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private Store store;
    private ControlServer server;
    private Changes changes;

    @BeforeEach
    void start() throws IOException {
        InstantSource clock = () -> now;
        network = new FakeNetwork();
        store = new FlakyStore(new Journal(folder));
        book = new RuleBook(network, store, log::add);
        Editor editor = new Editor(book, network, daemonDev, clock);
        editor.load(store.load());
        changes = new Changes(editor, network, clock, log::add);
        server = new ControlServer(socket(), faults::add);
        server.start(new Dispatcher(changes, new Queries(book, editor, network, clock)));
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
        store.close();
        assertThat(faults).isEmpty();
    }

    void restartAfter(Duration down) throws IOException {
        stop();
        now = now.plus(down);
        start();
    }

    void pass(Duration time) {
        now = now.plus(time);
        changes.expire();
    }

    Path socket() {
        return folder.resolve("control.sock");
    }

    /** Runs a line of arguments, split at spaces. */
    Run run(String line) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(("--socket " + socket() + " " + line).split(" "));
        return new Run(status, out.toString(), err.toString());
    }

    Run ok(String line) {
        Run run = run(line);
        assertThat(run.status()).as(run.err()).isZero();
        return run;
    }

    /** The one line of error of a command that must end with this status. */
    String refused(int status, String line) {
        Run run = run(line);
        assertThat(run.status()).as(run.toString()).isEqualTo(status);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).startsWith("shaper: ");
        return run.err();
    }

    /** Writes a rules file, and returns its path. */
    String file(String toml) {
        try {
            return Files.writeString(folder.resolve("rules.toml"), toml).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class FlakyStore implements Store {
        private final Store real;

        FlakyStore(Store real) {
            this.real = real;
        }

        @Override
        public Collection<RuleState> load() throws IOException {
            return real.load();
        }

        @Override
        public void prepare(Collection<RuleState> changed) throws IOException {
            failIf(prepareFails);
            real.prepare(changed);
        }

        @Override
        public void commit() throws IOException {
            failIf(commitFails);
            real.commit();
        }

        @Override
        public void compact(int count, Iterable<RuleState> all) throws IOException {
            real.compact(count, all);
        }

        @Override
        public void close() throws IOException {
            real.close();
        }

        private static void failIf(boolean failing) throws IOException {
            if (failing) {
                throw new IOException("the disk failed");
            }
        }
    }
}
