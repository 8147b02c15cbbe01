package shaper.cli.command;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;

@Command(
        header = "Show interfaces, rules, current rates and counters.",
        description = "Its notes point out whatever keeps traffic from being limited as the rules say.")
final class StatusCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "Show only this rule.")
    @Nullable
    String name;

    @Option(names = "--all", description = "Show every rule, not only the busiest of many.")
    boolean all;

    @Option(names = "--json", description = "Print JSON, with every rule.")
    boolean json;

    @Mixin
    private final Client client = new Client();

    @Override
    public Integer call() throws IOException {
        return client.ask(new Request(Verb.STATUS)
                .add(Field.NAME, name)
                .flag(Field.ALL, all)
                .flag(Field.JSON, json));
    }
}
