package shaper.cli.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;

@Command(
        header = "Remove rules.",
        description = "Packets that were waiting go on, in order, under the rules that remain."
                + " If one name is unknown, no rule is removed.")
final class RmCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The rules to remove.")
    List<String> names = new ArrayList<>();

    @Option(names = "--all", description = "Remove every rule.")
    boolean all;

    @Mixin
    private final Client client = new Client();

    @Override
    public Integer call() throws IOException {
        if (all != names.isEmpty()) {
            throw new InvalidRuleException("give either the names of the rules to remove, or --all");
        }
        names.forEach(Rule::checkName);
        return client.ask(new Request(Verb.RM).addAll(Field.NAME, names).flag(Field.ALL, all));
    }
}
