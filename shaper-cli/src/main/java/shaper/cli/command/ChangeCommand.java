package shaper.cli.command;

import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;
import shaper.cli.value.Lifetime;

/** The options that {@code set} and {@code apply} share. The help lists them after a verb's own. */
abstract class ChangeCommand extends Command {
    private final ArgSpec lifetime = add(optionBuilder(
                    "--for",
                    "TIME",
                    String.class,
                    "Undo the change after this time (30s, 10min), also across a restart."
                            + " With none, make a temporary change permanent.")
            .order(90));

    final ArgSpec force = add(OptionSpec.builder("--force")
            .order(91)
            .description("Allow a limit under 64 kbit/s on all of an interface's traffic, or a file with no rules."));

    final ArgSpec json = add(OptionSpec.builder("--json").order(92).description("Print the result as JSON."));

    ChangeCommand(String header, String... description) {
        super(header, description);
    }

    final Request request(Verb verb) {
        Lifetime.read(given(lifetime));
        return new Request(verb)
                .add(Field.FOR, given(lifetime))
                .flag(Field.FORCE, isSet(force))
                .flag(Field.JSON, isSet(json));
    }
}
