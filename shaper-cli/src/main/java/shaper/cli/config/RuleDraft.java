package shaper.cli.config;

import java.util.List;
import shaper.core.rule.Match;
import shaper.core.rule.PortRange;
import shaper.core.rule.Prefix;
import shaper.core.rule.Rule;
import shaper.core.rule.RuleBuilder;

/** A rule in mid-edit. Its options need agree only once all are in. */
final class RuleDraft {
    final RuleBuilder rule;
    List<Prefix> addresses;
    List<PortRange> ports;
    List<Integer> protocols;

    RuleDraft(Rule base) {
        rule = base.toBuilder();
        addresses = base.match().addresses();
        ports = base.match().ports();
        protocols = base.match().protocols();
    }

    Rule build() {
        return rule.match(new Match(addresses, ports, protocols)).build();
    }
}
