package shaper.cli.command;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine.Model.ArgSpec;
import shaper.cli.daemon.Daemon;
import shaper.cli.datapath.DatapathOptions;
import shaper.cli.value.Endpoint;
import shaper.cli.value.MatchText;
import shaper.cli.value.Text;
import shaper.core.engine.EngineConfig;
import shaper.core.rule.InvalidRuleException;

final class DaemonCommand extends Command {
    private final ArgSpec dev = word(
            "DEV",
            /* required= */ false,
            "The interface for rules that name none. Default: the one with the default route.");
    private final ArgSpec stateDir = option(
            "--state-dir",
            "DIR",
            Path.class,
            "Keep the rules here. Default: /var/lib/shaper in the host's own network namespace,"
                    + " and nowhere in any other.");
    private final ArgSpec maxFlows = option(
            "--max-flows",
            "N",
            int.class,
            "Flows with buckets of their own, in each direction of each interface. Default: "
                    + EngineConfig.DEFAULT_MAX_FLOWS + ".");
    private final ArgSpec noOffload = flag(
            "--no-offload",
            "Send all matched traffic through the daemon, even busy flows that are under their limits.");
    private final ArgSpec metrics = option(
            "--metrics",
            "[ADDR:]PORT",
            String.class,
            "Serve Prometheus metrics, on 127.0.0.1 unless an address is given.");

    DaemonCommand() {
        super(
                "Run the daemon, in the foreground.",
                "There is one for each network namespace. It attaches to an interface only while a rule names"
                        + " it, and whenever it stops, traffic flows on unshaped.");
    }

    @Override
    public Integer call() throws IOException {
        int flows = Objects.requireNonNullElse(maxFlows.getValue(), EngineConfig.DEFAULT_MAX_FLOWS);
        String listen = given(metrics);
        if (flows < 1 || flows > EngineConfig.HIGHEST_MAX_FLOWS) {
            throw new InvalidRuleException("--max-flows must be from 1 to " + EngineConfig.HIGHEST_MAX_FLOWS);
        }
        return Daemon.run(new Daemon.Options(
                Optional.ofNullable(given(dev)).map(MatchText::readDev),
                socket(),
                Optional.ofNullable(stateDir.getValue()),
                new DatapathOptions(flows, !isSet(noOffload)),
                listen == null ? Optional.empty() : Optional.of(listenAddress(listen))));
    }

    private static InetSocketAddress listenAddress(String typed) throws IOException {
        Endpoint endpoint = Endpoint.read(typed.matches("\\d+") ? "127.0.0.1:" + typed : typed);
        if (endpoint.port() < 1) {
            throw Text.refuse(typed, "has no port for --metrics; write one like 9469 or 192.0.2.1:9469");
        }
        return new InetSocketAddress(InetAddress.getByAddress(endpoint.address().address()), endpoint.port());
    }
}
