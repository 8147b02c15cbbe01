package shaper.cli.command;

import java.io.IOException;
import picocli.CommandLine.Model.ArgSpec;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;

final class RmCommand extends Command {
    private final ArgSpec names = words("NAME", "The rules to remove.");
    private final ArgSpec all = flag("--all", "Remove every rule.");

    RmCommand() {
        super(
                "Remove rules.",
                "Packets that were waiting go on, in order, under the rules that remain."
                        + " If one name is unknown, no rule is removed.");
    }

    @Override
    public Integer call() throws IOException {
        if (isSet(all) != list(names).isEmpty()) {
            throw new InvalidRuleException("give either the names of the rules to remove, or --all");
        }
        list(names).forEach(Rule::checkName);
        return ask(new Request(Verb.RM).addAll(Field.NAME, list(names)).flag(Field.ALL, isSet(all)));
    }
}
