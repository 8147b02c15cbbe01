package shaper.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;
import shaper.cli.value.Lifetime;

/** The options that {@code set} and {@code apply} share. */
final class ChangeOptions {
    @Option(
            names = "--for",
            paramLabel = "TIME",
            order = 90,
            description = "Undo the change after this time (30s, 10min), also across a restart."
                    + " With none, make a temporary change permanent.")
    @Nullable
    String lifetime;

    @Option(
            names = "--force",
            order = 91,
            description = "Allow a limit under 64 kbit/s on all of an interface's traffic, or a file with no rules.")
    boolean force;

    @Option(names = "--json", order = 92, description = "Print the result as JSON.")
    boolean json;

    Request request(Verb verb) {
        Lifetime.read(lifetime);
        return new Request(verb)
                .add(Field.FOR, lifetime)
                .flag(Field.FORCE, force)
                .flag(Field.JSON, json);
    }
}
