package shaper.cli.command;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import shaper.cli.control.ControlClient;
import shaper.cli.top.Top;

@Command(
        header = "Watch rules and flows live.",
        description = "Full-screen, with a graph of each rule's rate."
                + " Keys: s sorts by the next column, / filters by rule name, Esc clears the filter, q quits.")
final class TopCommand implements Callable<Integer> {
    @Mixin
    private final Client client = new Client();

    @Override
    public Integer call() throws IOException {
        Top.run(new ControlClient(client.socket()));
        return 0;
    }
}
