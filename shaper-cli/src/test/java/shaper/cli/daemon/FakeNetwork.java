package shaper.cli.daemon;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import shaper.cli.book.Network;
import shaper.cli.datapath.Datapath;
import shaper.cli.datapath.DeviceFlow;
import shaper.cli.datapath.DirectionReport;
import shaper.cli.datapath.InterfaceReport;
import shaper.cli.datapath.RefusedInterfaceException;
import shaper.cli.value.AddressText;
import shaper.core.engine.EngineCounters;
import shaper.core.engine.FlowFilter;
import shaper.core.rule.Prefix;
import shaper.core.rule.Rule;

/** A machine with eth0 and lan0, whose packet path only remembers its rules. 192.168.0.0/16 is inside. */
final class FakeNetwork implements Network {
    final Set<String> devices = new HashSet<>(Set.of("eth0", "lan0"));
    final Map<String, Rule> inForce = new TreeMap<>();
    final Map<String, DirectionReport> reports = new HashMap<>();
    Optional<String> defaultRoute = Optional.of("eth0");
    boolean failing;

    @Override
    public Optional<String> defaultRouteDevice() {
        return defaultRoute;
    }

    @Override
    public void check(String dev) throws IOException {
        if (dev.equals("lo")) {
            throw new RefusedInterfaceException("lo can't be shaped");
        }
        if (!devices.contains(dev)) {
            throw new IOException("there is no interface " + dev);
        }
    }

    @Override
    public void apply(List<Datapath.Change> changes) throws IOException {
        if (failing) {
            throw new IOException("cannot attach");
        }
        restore(changes);
    }

    @Override
    public void restore(List<Datapath.Change> changes) {
        changes.forEach(change -> change.removed().forEach(rule -> inForce.remove(rule.name(), rule)));
        changes.forEach(change -> change.added().forEach(rule -> inForce.put(rule.name(), rule)));
    }

    @Override
    public List<InterfaceReport> interfaces() {
        DirectionReport quiet = new DirectionReport(new EngineCounters(0, 0, 0, Map.of(), 0, 1000, 0, 0, 0), 0, 0, 0);
        return inForce.values().stream()
                .map(Rule::dev)
                .distinct()
                .map(dev -> devices.contains(dev)
                        ? new InterfaceReport(
                                dev, InterfaceReport.State.ATTACHED, "", quiet, reports.getOrDefault(dev, quiet))
                        : new InterfaceReport(dev, InterfaceReport.State.WAITING, "it doesn't exist", null, null))
                .toList();
    }

    @Override
    public List<DeviceFlow> flows(FlowFilter filter, int top) {
        return List.of();
    }

    @Override
    public Predicate<Prefix> inside(String dev) {
        return AddressText.read("192.168.0.0/16")::contains;
    }
}
