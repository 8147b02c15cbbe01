package shaper.cli.command;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Model.ArgSpec;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;

final class FlowsCommand extends Command {
    private static final String DEFAULT_TOP = "20";

    private final ArgSpec rule = option("--rule", "NAME", String.class, "Only the flows of this rule.");
    private final ArgSpec addresses =
            option("--addr", "LIST", List.class, "Only flows with an end in these addresses or blocks.");
    private final ArgSpec top = option("--top", "N", String.class, "How many to show. Default: " + DEFAULT_TOP + ".");
    private final ArgSpec json = flag("--json", "Print JSON.");

    FlowsCommand() {
        super(
                "Show the busiest flows.",
                "For each flow that a rule matches: its rate, queue delay, drops, rules and ends.");
    }

    @Override
    public Integer call() throws IOException {
        return ask(new Request(Verb.FLOWS)
                .add(Field.NAME, given(rule))
                .addAll(Field.ADDR, list(addresses))
                .add(Field.TOP, Objects.requireNonNullElse(given(top), DEFAULT_TOP))
                .flag(Field.JSON, isSet(json)));
    }
}
