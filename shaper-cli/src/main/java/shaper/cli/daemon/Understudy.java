package shaper.cli.daemon;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import shaper.cli.book.Editor;
import shaper.cli.book.Network;
import shaper.cli.book.RuleBook;
import shaper.cli.control.ControlServer;
import shaper.cli.datapath.Datapath;
import shaper.cli.datapath.DeviceFlow;
import shaper.cli.datapath.InterfaceReport;
import shaper.cli.store.Journal;
import shaper.cli.store.Store;
import shaper.core.engine.FlowFilter;
import shaper.core.rule.Prefix;

/** A daemon that keeps rules and answers commands but shapes nothing, for the build to fill the start-up cache with. */
public final class Understudy implements Closeable {
    private final Store store;
    private final ControlServer server;

    public Understudy(Path socket, Path stateDir) throws IOException {
        store = new Journal(stateDir);
        server = new ControlServer(socket, fault -> Log.fault("a request failed", fault));
        InstantSource clock = InstantSource.system();
        Network network = new NoNetwork();
        RuleBook book = new RuleBook(network, store, Log::line);
        Editor editor = new Editor(book, network, Optional.empty(), clock);
        editor.load(store.load());
        server.start(new Dispatcher(
                new Changes(editor, network, clock, Log::line), new Queries(book, editor, network, clock)));
    }

    @Override
    public void close() throws IOException {
        try (store) {
            server.close();
        }
    }

    private static final class NoNetwork implements Network {
        @Override
        public Optional<String> defaultRouteDevice() {
            return Optional.of("eth0");
        }

        @Override
        public void check(String dev) {}

        @Override
        public void apply(List<Datapath.Change> changes) {}

        @Override
        public void restore(List<Datapath.Change> changes) {}

        @Override
        public List<InterfaceReport> interfaces() {
            return List.of();
        }

        @Override
        public List<DeviceFlow> flows(FlowFilter filter, int top) {
            return List.of();
        }

        @Override
        public Predicate<Prefix> inside(String dev) {
            return _ -> false;
        }
    }
}
