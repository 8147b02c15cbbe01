package shaper.cli.command;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import shaper.cli.daemon.Daemon;
import shaper.cli.datapath.DatapathOptions;
import shaper.cli.value.Endpoint;
import shaper.cli.value.MatchText;
import shaper.cli.value.Text;
import shaper.core.engine.EngineConfig;
import shaper.core.rule.InvalidRuleException;

@Command(
        header = "Run the daemon, in the foreground.",
        description = "There is one for each network namespace. It attaches to an interface only while a rule names"
                + " it, and whenever it stops, traffic flows on unshaped.")
final class DaemonCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "DEV",
            arity = "0..1",
            description = "The interface for rules that name none. Default: the one with the default route.")
    @Nullable
    String dev;

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "Keep the rules here. Default: /var/lib/shaper in the host's own network namespace,"
                    + " and nowhere in any other.")
    @Nullable
    Path stateDir;

    @Option(
            names = "--max-flows",
            paramLabel = "N",
            description = "Flows with buckets of their own, in each direction of each interface. Default: "
                    + EngineConfig.DEFAULT_MAX_FLOWS + ".")
    int maxFlows = EngineConfig.DEFAULT_MAX_FLOWS;

    @Option(
            names = "--no-offload",
            description = "Send all matched traffic through the daemon, even busy flows that are under their limits.")
    boolean noOffload;

    @Option(
            names = "--metrics",
            paramLabel = "[ADDR:]PORT",
            description = "Serve Prometheus metrics, on 127.0.0.1 unless an address is given.")
    @Nullable
    String metrics;

    @Mixin
    private final Client client = new Client();

    @Override
    public Integer call() throws IOException {
        if (maxFlows < 1 || maxFlows > EngineConfig.HIGHEST_MAX_FLOWS) {
            throw new InvalidRuleException("--max-flows must be from 1 to " + EngineConfig.HIGHEST_MAX_FLOWS);
        }
        return Daemon.run(new Daemon.Options(
                Optional.ofNullable(dev).map(MatchText::readDev),
                client.socket(),
                Optional.ofNullable(stateDir),
                new DatapathOptions(maxFlows, !noOffload),
                metrics == null ? Optional.empty() : Optional.of(listenAddress(metrics))));
    }

    private static InetSocketAddress listenAddress(String typed) throws IOException {
        Endpoint endpoint = Endpoint.read(typed.matches("\\d+") ? "127.0.0.1:" + typed : typed);
        if (endpoint.port() < 1) {
            throw Text.refuse(typed, "has no port for --metrics; write one like 9469 or 192.0.2.1:9469");
        }
        return new InetSocketAddress(InetAddress.getByAddress(endpoint.address().address()), endpoint.port());
    }
}
