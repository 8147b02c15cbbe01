package shaper.cli.datapath;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import shaper.core.rule.Direction;
import shaper.linux.link.Link;
import shaper.linux.link.Links;

/** Which interfaces can be shaped: those whose packets need nothing that the trip through a TAP loses. */
final class Eligibility {
    private static final Pattern TAP_NAME = Pattern.compile("shaper[0-9a-f]+[io]");
    /** These send by the route or the IPsec state that the kernel keeps beside a packet. */
    private static final Set<String> NEED_ROUTE = Set.of("xfrm", "vti", "vti6", "vrf");

    private static final Path BRIDGE_FIREWALL = Path.of("/proc/sys/net/bridge/bridge-nf-call-iptables");
    private static final int MAX_LISTED = 12;

    private Eligibility() {}

    /** It follows from the interface, so that two daemons can't both take one and pass its packets back and forth. */
    static String tapName(int ifindex, Direction direction) {
        return "shaper" + Integer.toHexString(ifindex) + (direction == Direction.IN ? "i" : "o");
    }

    /** Why the link that answered to this name can't be shaped, with the cure. */
    static Optional<String> refusal(String name, Link link) {
        String beneath = "; put the rule on the interface that carries its traffic";
        if (!link.name().equals(name)) {
            return Optional.of(name + " is an alternative name of " + link.name() + "; use that name");
        } else if (link.framing() == Link.Framing.LOOPBACK) {
            return Optional.of(name + " is a loopback interface, which can't be shaped;"
                    + " to test on one machine, use a veth pair between two namespaces");
        } else if (link.kind().equals("tun") && TAP_NAME.matcher(name).matches()) {
            return Optional.of(name + " is one of shaper's own devices; name the interface that it serves");
        } else if (link.carriesMetadata()) {
            return Optional.of(name + " is a metadata tunnel, which can't be shaped" + beneath);
        } else if (link.framing() == Link.Framing.OTHER || NEED_ROUTE.contains(link.kind())) {
            String kind = link.kind().isEmpty() ? "" : " (" + link.kind() + ")";
            return Optional.of(name + " is of a kind" + kind + " that can't be shaped" + beneath);
        }
        return Optional.empty();
    }

    /** Connection tracking is lost on the trip, which matters only where it has rewritten a packet before shaper sees it. */
    static Optional<String> caution(Link link) throws IOException {
        if (link.kind().equals("bridge")
                && Files.exists(BRIDGE_FIREWALL)
                && Files.readAllLines(BRIDGE_FIREWALL).contains("1")) {
            return Optional.of("warning: bridge-nf-call-iptables is on, so shaping " + link.name()
                    + " breaks connections that the firewall redirects (DNAT) as they enter it;"
                    + " if there are any, put the rule on its ports");
        }
        return Optional.empty();
    }

    /** Throws unless the interface exists and can be shaped. */
    static void check(Links links, String name) throws IOException {
        Optional<Link> link = links.find(name);
        if (link.isEmpty()) {
            throw new IOException("there is no interface " + name + "; " + choices(links));
        }
        Optional<String> refusal = refusal(name, link.get());
        if (refusal.isPresent()) {
            throw new RefusedInterfaceException(refusal.get());
        }
    }

    private static String choices(Links links) throws IOException {
        List<String> names = links.all().stream()
                .filter(link -> refusal(link.name(), link).isEmpty())
                .map(Link::name)
                .toList();
        if (names.isEmpty()) {
            return "this network namespace has none that can be shaped";
        }
        return "choose from " + String.join(", ", names.subList(0, Math.min(names.size(), MAX_LISTED)))
                + (names.size() > MAX_LISTED ? " and the others that 'ip link' lists" : "");
    }
}
