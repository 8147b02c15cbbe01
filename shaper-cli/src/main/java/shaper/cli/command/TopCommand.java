package shaper.cli.command;

import java.io.IOException;
import shaper.cli.control.ControlClient;
import shaper.cli.top.Top;

final class TopCommand extends Command {
    TopCommand() {
        super(
                "Watch rules and flows live.",
                "Full-screen, with a graph of each rule's rate."
                        + " Keys: s sorts by the next column, / filters by rule name, Esc clears the filter, q quits.");
    }

    @Override
    public Integer call() throws IOException {
        Top.run(new ControlClient(socket()));
        return 0;
    }
}
