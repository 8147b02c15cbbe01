package shaper.core.engine;

import java.net.InetAddress;
import java.util.List;
import shaper.core.rule.Match;
import shaper.core.rule.PortRange;
import shaper.core.rule.Prefix;
import shaper.core.rule.Rates;
import shaper.core.rule.Rule;
import shaper.core.rule.RuleBuilder;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** Short ways to write the simulations' rules. */
final class Rules {
    /** One Mbit/s, in bytes a second. */
    static final long MBIT = 125_000;

    private Rules() {}

    static RuleBuilder rule(String name) {
        return Rule.named(name, "eth0");
    }

    static RuleBuilder rule(String name, Scope scope, long bytesPerSecond) {
        return rule(name).rates(scope, bytes(bytesPerSecond));
    }

    static Rates bytes(long perSecond) {
        return Rates.both(Unit.BYTES, perSecond);
    }

    static Match block(String address, int length) {
        return new Match(List.of(Prefix.of(InetAddress.ofLiteral(address).getAddress(), length)), List.of(), List.of());
    }

    static Match ports(int first, int last) {
        return new Match(List.of(), List.of(new PortRange(first, last)), List.of());
    }
}
