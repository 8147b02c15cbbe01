package shaper.cli.datapath;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import shaper.core.rule.Direction;
import shaper.linux.link.Firewall;
import shaper.linux.link.Link;
import shaper.linux.link.Links;

/** Which interfaces can be shaped: those whose packets need nothing that the trip through a TAP loses. */
final class Eligibility {
    private static final Pattern TAP_NAME = Pattern.compile("shaper[0-9a-f]+[io]");
    /** These send by the route or the IPsec state that the kernel keeps beside a packet. */
    private static final Set<String> NEED_ROUTE = Set.of("xfrm", "vti", "vti6", "vrf");

    private static final int MAX_LISTED = 12;

    private Eligibility() {}

    /** It follows from the interface, so that two daemons can't both take one and pass its packets back and forth. */
    static String tapName(int ifindex, Direction direction) {
        return "shaper" + Integer.toHexString(ifindex) + (direction == Direction.IN ? "i" : "o");
    }

    /** Why the link that answered to this name can't be shaped, with the cure. */
    static Optional<String> refusal(String name, Link link) throws IOException {
        // The trip loses connection tracking, which matters only where that has rewritten a packet before shaper sees
        // it.
        if (isFirewalledBridge(link) && Firewall.canRedirect()) {
            return Optional.of(
                    name + " is a bridge whose firewall can redirect connections (DNAT), and shaping it would"
                            + " break them; put the rule on its ports, or turn net.bridge.bridge-nf-call-iptables off");
        }
        return refusalByKind(name, link);
    }

    private static Optional<String> refusalByKind(String name, Link link) {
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

    /** A firewall that gains destination NAT later isn't noticed, so the log says what that would do. */
    static Optional<String> caution(Link link) throws IOException {
        return isFirewalledBridge(link)
                ? Optional.of(
                        "warning: bridge-nf-call-iptables is on, so connections would break if the firewall came to"
                                + " redirect them (DNAT) as they enter " + link.name()
                                + "; its ports are safe to shape")
                : Optional.empty();
    }

    private static boolean isFirewalledBridge(Link link) throws IOException {
        return link.kind().equals("bridge") && Firewall.seesBridgedPackets();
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
                .filter(link -> refusalByKind(link.name(), link).isEmpty())
                .map(Link::name)
                .toList();
        if (names.isEmpty()) {
            return "this network namespace has none that can be shaped";
        }
        return "choose from " + String.join(", ", names.subList(0, Math.min(names.size(), MAX_LISTED)))
                + (names.size() > MAX_LISTED ? " and the others that 'ip link' lists" : "");
    }
}
