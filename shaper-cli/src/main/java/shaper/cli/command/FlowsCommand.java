package shaper.cli.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;

@Command(
        header = "Show the busiest flows.",
        description = "For each flow that a rule matches: its rate, queue delay, drops, rules and ends.")
final class FlowsCommand implements Callable<Integer> {
    @Option(names = "--rule", paramLabel = "NAME", description = "Only the flows of this rule.")
    @Nullable
    String rule;

    @Option(names = "--addr", paramLabel = "LIST", description = "Only flows with an end in these addresses or blocks.")
    List<String> addresses = new ArrayList<>();

    @Option(names = "--top", paramLabel = "N", description = "How many to show. Default: 20.")
    String top = "20";

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    private final Client client = new Client();

    @Override
    public Integer call() throws IOException {
        return client.ask(new Request(Verb.FLOWS)
                .add(Field.NAME, rule)
                .addAll(Field.ADDR, addresses)
                .add(Field.TOP, top)
                .flag(Field.JSON, json));
    }
}
