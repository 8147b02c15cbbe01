package shaper.cli.command;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;
import shaper.cli.value.Traffic;

final class ExplainCommand extends Command {
    private final ArgSpec protocol = word("PROTO", /* required= */ true, "tcp, udp, icmp or a number.");
    private final ArgSpec source =
            word("SRC[:PORT]", /* required= */ true, "The sender. IPv6 with a port: [fd00::7]:443.");
    private final ArgSpec destination = word("DST[:PORT]", /* required= */ true, "The receiver.");
    private final ArgSpec dev = option("--dev", "DEV", String.class, "The interface. Default: as for set.");
    private final ArgSpec json = flag("--json", "Print JSON.");

    ExplainCommand() {
        super(
                "Show which rules apply to some traffic, and why.",
                "For each direction: the limits that apply, the tightest of them, and why the others lost.");
        examples("Example", "  shaper explain tcp 10.9.0.7 192.0.2.10:443 --dev lan0");
    }

    @Override
    public Integer call() throws IOException {
        List<String> traffic = List.of(text(protocol), text(source), text(destination));
        Traffic.read(traffic);
        return ask(new Request(Verb.EXPLAIN)
                .addAll(Field.TRAFFIC, traffic)
                .add(Field.DEV, given(dev))
                .flag(Field.JSON, isSet(json)));
    }
}
