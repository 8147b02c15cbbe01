package shaper.cli.command;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;
import shaper.cli.value.Traffic;

@Command(
        header = "Show which rules apply to some traffic, and why.",
        description = "For each direction: the limits that apply, the tightest of them, and why the others lost.",
        footerHeading = "%nExample:%n",
        footer = "  shaper explain tcp 10.9.0.7 192.0.2.10:443 --dev lan0")
final class ExplainCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "PROTO", description = "tcp, udp, icmp or a number.")
    String protocol = "";

    @Parameters(index = "1", paramLabel = "SRC[:PORT]", description = "The sender. IPv6 with a port: [fd00::7]:443.")
    String source = "";

    @Parameters(index = "2", paramLabel = "DST[:PORT]", description = "The receiver.")
    String destination = "";

    @Option(names = "--dev", paramLabel = "DEV", description = "The interface. Default: as for set.")
    @Nullable
    String dev;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    private final Client client = new Client();

    @Override
    public Integer call() throws IOException {
        List<String> traffic = List.of(protocol, source, destination);
        Traffic.read(traffic);
        return client.ask(new Request(Verb.EXPLAIN)
                .addAll(Field.TRAFFIC, traffic)
                .add(Field.DEV, dev)
                .flag(Field.JSON, json));
    }
}
