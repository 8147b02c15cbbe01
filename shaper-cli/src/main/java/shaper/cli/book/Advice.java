package shaper.cli.book;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import shaper.cli.config.Lockout;
import shaper.cli.value.AddressText;
import shaper.cli.value.Rate;
import shaper.cli.value.Text;
import shaper.core.match.Classifier;
import shaper.core.packet.FlowKey;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.Direction;
import shaper.core.rule.Match;
import shaper.core.rule.Prefix;
import shaper.core.rule.Protocols;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/**
 * Warns when a rule won't do what it seems to say. The rules above it are found by classifying one of its own packets,
 * so their number doesn't matter. Only a new exemption, which can cut across any rule, looks at them all.
 */
final class Advice {
    /** A file that changes more rules than this gets no warnings on their limits. */
    private static final int MAX_RULES_ADVISED = 100;

    private static final int NAMES_SHOWN = 5;
    private static final int UNASSIGNED_PROTOCOL = 255;

    private final RuleBook book;
    private final Rule rule;

    /** The rules that match all of this one's traffic, itself included, the most specific first. */
    private final List<Rule> covering;

    /** Each warning, and the directions in which it holds. */
    private final Map<String, Set<Direction>> warnings = new LinkedHashMap<>();

    private Advice(RuleBook book, Rule rule) {
        this.book = book;
        this.rule = rule;
        Classifier<RuleAccount> classifier = new Classifier<>(Direction.IN);
        classifier.classify(book.index(rule.dev()), sample(rule.match()));
        covering = IntStream.range(0, classifier.count())
                .mapToObj(i -> classifier.hit(i).rule())
                .filter(other -> isThis(other) || other.match().covers(rule.match()))
                .toList();
    }

    static List<String> on(RuleBook book, Network network, List<Rule> rules) {
        List<String> warnings = new ArrayList<>(onInterfaces(network, rules));
        warnings.addAll(onLimits(book, rules));
        return warnings;
    }

    static List<String> onInterfaces(Network network, List<Rule> rules) {
        List<String> warnings = new ArrayList<>();
        for (String dev : rules.stream().map(Rule::dev).distinct().toList()) {
            try {
                network.check(dev);
            } catch (IOException e) {
                warnings.add("the rules for " + dev + " are waiting: " + e.getMessage());
            }
        }
        return warnings;
    }

    static List<String> onLimits(RuleBook book, List<Rule> rules) {
        return rules.size() > MAX_RULES_ADVISED
                ? List.of()
                : rules.stream()
                        .flatMap(rule -> new Advice(book, rule).give().stream())
                        .distinct()
                        .toList();
    }

    private List<String> give() {
        if (rule.exempt()) {
            return overridden();
        }
        if (!isLimiting(rule) && rule.min().isEmpty() && rule.priority() == null) {
            return List.of(rule.name() + " has no limit, so it only counts its traffic");
        }
        for (Rule other : covering) {
            if (other.exempt()) {
                return List.of(rule.name() + " has no effect, because " + other.name() + " exempts all its traffic");
            }
        }
        for (Direction direction : Direction.values()) {
            for (Unit unit : Unit.values()) {
                Lockout.LIMITS.forEach(scope -> heldBelow(scope, direction, unit));
            }
            guaranteesAbove(direction);
        }
        return warnings.entrySet().stream()
                .map(warning -> warning.getKey() + " ("
                        + warning.getValue().stream().map(Text::word).collect(Collectors.joining(" and ")) + ")")
                .toList();
    }

    private List<String> overridden() {
        List<String> names = new ArrayList<>();
        for (RuleBook.Entry entry : book.entries()) {
            Rule other = entry.state().rule();
            if (other != null && other.dev().equals(rule.dev()) && isLimiting(other) && overlaps(other.match())) {
                names.add(other.name());
            }
        }
        return names.isEmpty()
                ? List.of()
                : List.of(rule.name() + " is exempt, so its traffic escapes the limits of "
                        + Text.some(names, NAMES_SHOWN));
    }

    /** Looks for a bucket that all the traffic of one of this rule's buckets must pass, and that is slower. */
    private void heldBelow(Scope scope, Direction direction, Unit unit) {
        long rate = rule.rates(scope).get(direction, unit);
        if (rate == 0) {
            return;
        }
        String own = rule.name() + "'s " + Text.word(scope) + " of " + new Rate(unit, rate).brief();
        for (Scope wider : Lockout.LIMITS.subList(Lockout.LIMITS.indexOf(narrowest(scope)), Lockout.LIMITS.size())) {
            List<Rule> setters = covering.stream()
                    .filter(other -> other.rates(wider).get(direction, unit) != 0)
                    .limit(wider == Scope.TOTAL ? Long.MAX_VALUE : 1)
                    .toList();
            for (Rule other : setters) {
                long otherRate = other.rates(wider).get(direction, unit);
                String theirs = other.name() + "'s " + Text.word(wider) + " of " + new Rate(unit, otherRate).brief();
                if (otherRate < rate) {
                    warn(direction, theirs + " holds this traffic below " + own);
                } else if (wider == scope && scope != Scope.TOTAL && otherRate != rate) {
                    warn(direction, theirs + " wins over " + own);
                }
            }
        }
    }

    /** The total of a rule for one address is the traffic of one host. */
    private Scope narrowest(Scope scope) {
        List<Prefix> addresses = rule.match().addresses();
        boolean oneHost = addresses.size() == 1 && AddressText.isOneAddress(addresses.getFirst());
        return scope == Scope.TOTAL && oneHost ? Scope.PER_HOST : scope;
    }

    private void guaranteesAbove(Direction direction) {
        long min = rule.min().get(direction, Unit.BYTES);
        boolean anyAbove = false;
        for (Rule other : covering) {
            long total = other.total().get(direction, Unit.BYTES);
            if (total == 0 || (min == 0 && !isThis(other))) {
                continue;
            }
            anyAbove |= !isThis(other);
            long promised = Math.max(book.guarantees().beneath(other, direction), min);
            if (promised > total) {
                warn(
                        direction,
                        "guarantees of " + new Rate(Unit.BYTES, promised).brief() + " exceed " + other.name()
                                + "'s total of " + new Rate(Unit.BYTES, total).brief() + ", so not all can be kept");
            }
        }
        if (min != 0 && !anyAbove) {
            warn(direction, rule.name() + "'s min acts only within a wider total, and none covers all its traffic");
        }
    }

    private void warn(Direction direction, String warning) {
        warnings.computeIfAbsent(warning, _ -> new LinkedHashSet<>()).add(direction);
    }

    private boolean isThis(Rule other) {
        return other.name().equals(rule.name());
    }

    private boolean overlaps(Match other) {
        Match own = rule.match();
        return meet(own.addresses(), other.addresses(), (a, b) -> a.contains(b) || b.contains(a))
                && meet(own.ports(), other.ports(), (a, b) -> a.first() <= b.last() && b.first() <= a.last())
                && meet(protocols(own), protocols(other), Integer::equals);
    }

    private static <T> boolean meet(List<T> some, List<T> others, BiPredicate<T, T> overlap) {
        return some.isEmpty()
                || others.isEmpty()
                || some.stream().anyMatch(one -> others.stream().anyMatch(other -> overlap.test(one, other)));
    }

    /** The protocols that a match can really meet, or none if it meets any. */
    private static List<Integer> protocols(Match match) {
        if (match.ports().isEmpty()) {
            return match.protocols();
        }
        return match.protocols().isEmpty()
                ? List.of(Protocols.TCP, Protocols.UDP)
                : match.protocols().stream().filter(Protocols::hasPorts).toList();
    }

    private static boolean isLimiting(Rule rule) {
        return Lockout.LIMITS.stream().anyMatch(scope -> !rule.rates(scope).isEmpty());
    }

    /** A packet of this traffic. Whatever covers the traffic matches it. */
    private static FlowKey sample(Match match) {
        Prefix address = Prefix.of(
                match.addresses().isEmpty()
                        ? new byte[4]
                        : match.addresses().getFirst().address());
        int port = match.ports().isEmpty()
                ? FlowKey.NO_PORT
                : match.ports().getFirst().first();
        int protocol = protocols(match).stream().findFirst().orElse(UNASSIGNED_PROTOCOL);
        return new FlowKey().set(protocol, address, port, address, port);
    }
}
