package shaper.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import shaper.cli.value.AddressText;
import shaper.cli.value.Rate;
import shaper.cli.value.Text;
import shaper.cli.value.Traffic;
import shaper.core.match.Classifier;
import shaper.core.match.Hit;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.Direction;
import shaper.core.rule.Priority;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/** What becomes of each setting of each rule that matches a flow in one direction, by the engine's own classifier. */
final class Verdicts {
    /**
     * One setting of one rule.
     *
     * @param scope and {@code rate} are null for a setting that is not a rate
     * @param lostBecause empty if it applies
     */
    record Verdict(
            String rule,
            String setting,
            @Nullable Scope scope,
            @Nullable Rate rate,
            String lostBecause) {
        boolean applies() {
            return lostBecause.isEmpty();
        }

        long limitIn(Unit unit) {
            return applies() && rate != null && rate.unit() == unit && scope != Scope.MIN ? rate.perSecond() : 0;
        }
    }

    private final Direction direction;
    private final Traffic traffic;
    private final Classifier<RuleAccount> classifier;
    private final List<Verdict> all = new ArrayList<>();

    Verdicts(RuleIndex<RuleAccount> index, Traffic traffic, Direction direction) {
        this.direction = direction;
        this.traffic = traffic;
        classifier = new Classifier<>(direction);
        classifier.classify(index, traffic.key());
        for (int i = 0; i < classifier.count(); i++) {
            judge(classifier.hit(i));
        }
    }

    List<Verdict> all() {
        return all;
    }

    Optional<String> exemptBy() {
        Hit<RuleAccount> exemption = classifier.exemption();
        return exemption == null
                ? Optional.empty()
                : Optional.of(exemption.rule().name());
    }

    /** The lowest limit that applies, for each unit that has one. */
    List<Verdict> tightest() {
        List<Verdict> tightest = new ArrayList<>();
        for (Unit unit : Unit.values()) {
            all.stream()
                    .filter(verdict -> verdict.limitIn(unit) != 0)
                    .min(Comparator.comparingLong(verdict -> verdict.limitIn(unit)))
                    .ifPresent(tightest::add);
        }
        return tightest;
    }

    private void judge(Hit<RuleAccount> hit) {
        Rule rule = hit.rule();
        int before = all.size();
        for (Scope scope : Scope.values()) {
            for (Unit unit : Unit.values()) {
                Rate rate = new Rate(unit, rule.rates(scope).get(direction, unit));
                if (rate.perSecond() != 0) {
                    String setting = RuleText.scope(scope) + " " + rate.describe()
                            + (scope == Scope.PER_HOST ? " for " + host(hit) : "");
                    Hit<RuleAccount> winner = scope == Scope.TOTAL ? hit : classifier.winner(scope, unit);
                    all.add(new Verdict(rule.name(), setting, scope, rate, lostBecause(hit, winner)));
                }
            }
        }
        Priority priority = rule.priority();
        if (priority != null) {
            String setting = "priority " + Text.word(priority);
            all.add(new Verdict(rule.name(), setting, null, null, lostBecause(hit, classifier.priorityWinner())));
        }
        if (all.size() == before) {
            String setting = rule.exempt() ? "exempt" : "no limit " + Text.word(direction);
            all.add(new Verdict(rule.name(), setting, null, null, ""));
        }
    }

    private String host(Hit<RuleAccount> hit) {
        return AddressText.write((classifier.hostIsSource(hit) ? traffic.source() : traffic.destination()).address());
    }

    private String lostBecause(Hit<RuleAccount> hit, @Nullable Hit<RuleAccount> winner) {
        Optional<String> exemptBy = exemptBy();
        if (exemptBy.isPresent()) {
            return exemptBy.get() + " exempts this traffic";
        }
        if (winner == null || winner.rule().name().equals(hit.rule().name())) {
            return "";
        }
        String name = winner.rule().name();
        if (winner.prefixLength() != hit.prefixLength()) {
            return name + " matches a longer prefix";
        }
        if (winner.portWidth() != hit.portWidth()) {
            return name + " matches a narrower port range";
        }
        return name + (winner.namesProtocol() != hit.namesProtocol() ? " names a protocol" : " comes first by name");
    }
}
