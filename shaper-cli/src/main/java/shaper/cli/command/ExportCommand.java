package shaper.cli.command;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;

@Command(
        header = "Print the rules as the TOML that apply reads.",
        description = "A rule that was changed with --for is printed as it will be afterwards.")
final class ExportCommand implements Callable<Integer> {
    @Mixin
    private final Client client = new Client();

    @Override
    public Integer call() throws IOException {
        return client.ask(new Request(Verb.EXPORT));
    }
}
