package shaper.cli.command;

import java.io.IOException;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;

final class ExportCommand extends Command {
    ExportCommand() {
        super(
                "Print the rules as the TOML that apply reads.",
                "A rule that was changed with --for is printed as it will be afterwards.");
    }

    @Override
    public Integer call() throws IOException {
        return ask(new Request(Verb.EXPORT));
    }
}
