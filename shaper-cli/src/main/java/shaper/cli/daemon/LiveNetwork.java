package shaper.cli.daemon;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import shaper.cli.book.Network;
import shaper.cli.datapath.Datapath;
import shaper.cli.datapath.DeviceFlow;
import shaper.cli.datapath.InterfaceReport;
import shaper.core.engine.FlowFilter;
import shaper.core.rule.Prefix;

/** The real machine. */
record LiveNetwork(Datapath datapath) implements Network {
    private static final int DISCARD_PORT = 9;

    @Override
    public Optional<String> defaultRouteDevice() {
        return datapath.defaultRouteDevice();
    }

    @Override
    public void check(String dev) throws IOException {
        datapath.check(dev);
    }

    @Override
    public void apply(List<Datapath.Change> changes) throws IOException {
        datapath.apply(changes);
    }

    @Override
    public void restore(List<Datapath.Change> changes) {
        datapath.restore(changes);
    }

    @Override
    public List<InterfaceReport> interfaces() {
        return datapath.interfaces();
    }

    @Override
    public List<DeviceFlow> flows(FlowFilter filter, int top) {
        return datapath.flows(filter, top);
    }

    /** Inside is this machine, and what it reaches through another interface. A bridge's port has no routes to go by. */
    @Override
    public Predicate<Prefix> inside(String dev) {
        List<InetAddress> own = addressesOf(dev);
        boolean routes = own.stream().anyMatch(address -> !address.isLinkLocalAddress());
        return block -> {
            // Connecting a datagram socket sends nothing. It has the kernel choose the route, and so the source.
            try (DatagramSocket probe = new DatagramSocket()) {
                InetAddress target = InetAddress.getByAddress(block.address());
                probe.connect(new InetSocketAddress(target, DISCARD_PORT));
                InetAddress source = probe.getLocalAddress();
                return !target.isAnyLocalAddress() && (source.equals(target) || (routes && !own.contains(source)));
            } catch (IOException _) {
                return false;
            }
        };
    }

    private static List<InetAddress> addressesOf(String dev) {
        try {
            NetworkInterface found = NetworkInterface.getByName(dev);
            return found == null ? List.of() : found.inetAddresses().toList();
        } catch (IOException _) {
            return List.of();
        }
    }
}
