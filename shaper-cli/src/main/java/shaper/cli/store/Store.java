package shaper.cli.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;

/** Keeps rules across restarts. A change takes two steps, so that whatever else it needs can fail between them. */
public interface Store extends Closeable {
    /** Keeps nothing. */
    Store NONE = new Store() {
        @Override
        public Collection<RuleState> load() {
            return List.of();
        }

        @Override
        public void prepare(Collection<RuleState> changed) {}

        @Override
        public void commit() {}

        @Override
        public void compact(int count, Iterable<RuleState> all) {}

        @Override
        public void close() {}
    };

    /** What was committed. Call it once, first. */
    Collection<RuleState> load() throws IOException;

    /** Writes a change without making it count, in place of any that was not committed. A full disk fails here. */
    void prepare(Collection<RuleState> changed) throws IOException;

    /** Makes the prepared change count. Once this returns, it survives a crash or a power cut. */
    void commit() throws IOException;

    /** Drops the history behind these {@code count} states, if there is enough of it to pay for the work. */
    void compact(int count, Iterable<RuleState> all) throws IOException;
}
