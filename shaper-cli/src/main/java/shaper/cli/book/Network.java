package shaper.cli.book;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import shaper.cli.datapath.Datapath;
import shaper.cli.datapath.DeviceFlow;
import shaper.cli.datapath.InterfaceReport;
import shaper.core.engine.FlowFilter;
import shaper.core.rule.Prefix;

/** All that the control side asks of the machine, so that it can be tested without one. See {@link Datapath}. */
public interface Network {
    Optional<String> defaultRouteDevice();

    void check(String dev) throws IOException;

    void apply(List<Datapath.Change> changes) throws IOException;

    void restore(List<Datapath.Change> changes);

    List<InterfaceReport> interfaces();

    List<DeviceFlow> flows(FlowFilter filter, int top);

    /** Tells the addresses on this machine's side of an interface from those beyond it. */
    Predicate<Prefix> inside(String dev);
}
