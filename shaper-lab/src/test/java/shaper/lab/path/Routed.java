package shaper.lab.path;

import shaper.lab.Host;
import shaper.lab.Lab;
import shaper.lab.Pair;

/** Makes a link's near end a router, with a host behind its {@code lan0}. */
final class Routed {
    static final String INNER_V4 = "10.9.0.2";
    static final String INNER_V6 = "fd00:9::2";

    private Routed() {}

    static Host behind(Lab lab, Pair link) {
        Host inner = lab.host("inner");
        Host router = link.near();
        lab.connect(router, "lan0", inner, Pair.DEV);
        router.address("lan0", "10.9.0.1/24", "fd00:9::1/64");
        router.sysctl("net.ipv4.ip_forward", 1);
        router.sysctl("net.ipv6.conf.all.forwarding", 1);
        inner.address(Pair.DEV, INNER_V4 + "/24", INNER_V6 + "/64");
        inner.sh("ip route add default via 10.9.0.1; ip route add default via fd00:9::1");
        link.far().sh("ip route add default via %s; ip route add default via %s".formatted(Pair.NEAR_V4, Pair.NEAR_V6));
        return inner;
    }
}
