package shaper.cli.command;

import java.io.IOException;
import picocli.CommandLine.Model.ArgSpec;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;

final class StatusCommand extends Command {
    private final ArgSpec name = word("NAME", /* required= */ false, "Show only this rule.");
    private final ArgSpec all = flag("--all", "Show every rule, not only the busiest of many.");
    private final ArgSpec json = flag("--json", "Print JSON, with every rule.");

    StatusCommand() {
        super(
                "Show interfaces, rules, current rates and counters.",
                "Its notes point out whatever keeps traffic from being limited as the rules say.");
    }

    @Override
    public Integer call() throws IOException {
        return ask(new Request(Verb.STATUS)
                .add(Field.NAME, given(name))
                .flag(Field.ALL, isSet(all))
                .flag(Field.JSON, isSet(json)));
    }
}
