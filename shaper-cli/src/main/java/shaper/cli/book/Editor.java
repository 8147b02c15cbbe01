package shaper.cli.book;

import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import shaper.cli.config.Lockout;
import shaper.cli.config.RuleBlame;
import shaper.cli.config.RuleEdit;
import shaper.cli.config.RuleOption;
import shaper.cli.datapath.RefusedInterfaceException;
import shaper.cli.store.RuleState;
import shaper.cli.store.Undo;
import shaper.cli.value.Lifetime;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;

/** What {@code set}, {@code rm}, {@code apply} and the end of a temporary change each do to the rule book. */
public final class Editor {
    /** What a command changed, and what its user should know about that. */
    public record Outcome(List<RuleChange> changes, List<String> warnings) {}

    /** The options that {@code set} and {@code apply} share. */
    public record Terms(Lifetime lifetime, boolean force) {}

    public static final String NO_DEFAULT_DEV = "there is no default route to take the interface from; add --dev DEV";

    private final RuleBook book;
    private final Network network;
    private final Optional<String> daemonDev;
    private final InstantSource clock;

    public Editor(RuleBook book, Network network, Optional<String> daemonDev, InstantSource clock) {
        this.book = book;
        this.network = network;
        this.daemonDev = daemonDev;
        this.clock = clock;
    }

    /** The interface of a command that names none. */
    public Optional<String> defaultDev() {
        return daemonDev.or(network::defaultRouteDevice);
    }

    /** Takes in the stored rules. A change whose time ran out while no daemon ran is never put in force. */
    public void load(Collection<RuleState> stored) {
        Instant now = clock.instant();
        List<RuleState> undone = new ArrayList<>();
        List<RuleChange> changes = new ArrayList<>();
        for (RuleState state : stored) {
            Undo undo = state.undo();
            RuleState loaded = state;
            if (undo != null && !undo.deadline().isAfter(now)) {
                loaded = undone(state);
                undone.add(loaded);
            }
            changes.add(new RuleChange(RuleState.absent(state.name()), loaded));
        }
        book.restore(changes);
        if (!undone.isEmpty()) {
            book.record(undone);
        }
    }

    /** The outcome has one change, which may be of the kind that changes nothing. */
    public Outcome set(String name, RuleEdit edit, Terms terms) throws IOException {
        Rule.checkName(name);
        synchronized (book) {
            RuleState before = book.state(name);
            Rule old = before.rule();
            Rule rule = old == null ? create(name, edit) : edit.applyTo(old);
            if (old == null || !old.dev().equals(rule.dev())) {
                network.check(rule.dev());
            }
            if (!terms.force()) {
                Lockout.check(old, rule);
            }
            RuleChange change = change(before, rule, terms.lifetime(), deadline(terms.lifetime()), false);
            book.commit(effective(List.of(change)));
            return new Outcome(List.of(change), Advice.on(book, network, List.of(rule)));
        }
    }

    /** A removal is permanent: it also drops what a temporary change would have brought back. */
    public Outcome remove(List<String> names) throws IOException {
        synchronized (book) {
            List<RuleBook.Entry> entries = new ArrayList<>();
            for (String name : names.stream().distinct().toList()) {
                entries.add(book.entry(name));
            }
            return removeEntries(entries);
        }
    }

    public Outcome removeAll() throws IOException {
        synchronized (book) {
            return removeEntries(book.entries());
        }
    }

    /** Replaces all rules. One with an empty {@code dev} takes the daemon's. */
    public Outcome apply(List<Rule> rules, Terms terms, boolean dryRun) throws IOException {
        synchronized (book) {
            List<RuleState> states =
                    book.entries().stream().map(RuleBook.Entry::state).toList();
            // While one file is on trial, so is the next.
            Optional<Instant> deadline = deadline(terms.lifetime())
                    .or(() -> states.stream()
                            .map(RuleState::undo)
                            .filter(undo -> undo != null && undo.byApply())
                            .map(undo -> Objects.requireNonNull(undo).deadline())
                            .min(Comparator.naturalOrder()));
            List<RuleChange> all = new ArrayList<>();
            Set<String> names = new HashSet<>();
            for (Rule rule : rules) {
                RuleState before = book.state(rule.name());
                if (!names.add(rule.name())) {
                    throw new InvalidRuleException("rule " + rule.name() + " is given twice; keep one");
                }
                all.add(change(before, vetted(before, rule, terms.force()), terms.lifetime(), deadline, true));
            }
            states.stream()
                    .filter(state -> !names.contains(state.name()))
                    .forEach(state -> all.add(change(state, null, terms.lifetime(), deadline, true)));
            List<RuleChange> changes = effective(all);
            if (dryRun) {
                book.check(changes);
                checkNoneRefused(rulesOf(changes));
                return new Outcome(changes, Advice.onInterfaces(network, rulesOf(all)));
            }
            book.commit(changes);
            List<String> warnings = new ArrayList<>(Advice.onInterfaces(network, rulesOf(all)));
            warnings.addAll(Advice.onLimits(book, rulesOf(changes)));
            return new Outcome(changes, warnings);
        }
    }

    /** A dry run must fail where the real one would. */
    private void checkNoneRefused(List<Rule> rules) throws IOException {
        for (String dev : rules.stream().map(Rule::dev).distinct().toList()) {
            try {
                network.check(dev);
            } catch (RefusedInterfaceException e) {
                throw e;
            } catch (IOException _) {
                // A file's rules wait for an interface that is missing.
            }
        }
    }

    /** Undoes the temporary changes whose time is up. A full disk or a lost interface doesn't stop it. */
    public Outcome expire() {
        synchronized (book) {
            List<RuleChange> changes = book.due(clock.instant()).stream()
                    .map(state -> new RuleChange(state, undone(state)))
                    .toList();
            if (!changes.isEmpty()) {
                book.restore(changes);
                book.record(changes.stream().map(RuleChange::after).toList());
            }
            return new Outcome(changes, List.of());
        }
    }

    private Rule create(String name, RuleEdit edit) {
        if (edit.isEmpty()) {
            throw new InvalidRuleException("there is no rule named " + name
                    + " to change; to create it, give an option such as --total 10mbit");
        }
        String dev = edit.has(RuleOption.DEV)
                ? ""
                : defaultDev().orElseThrow(() -> new InvalidRuleException(NO_DEFAULT_DEV));
        return edit.create(name, dev);
    }

    private Rule vetted(RuleState before, Rule given, boolean force) {
        try {
            Rule rule = given;
            if (rule.dev().isEmpty()) {
                String dev = daemonDev.orElseThrow(() -> new InvalidRuleException(
                        "no interface is named; put dev = \"NAME\" in the rule or at the top of the file"));
                rule = rule.toBuilder().dev(dev).build();
            }
            if (!force) {
                Lockout.check(before.rule(), rule);
            }
            return rule;
        } catch (InvalidRuleException e) {
            throw RuleBlame.blame(given.name(), e);
        }
    }

    private Outcome removeEntries(List<RuleBook.Entry> entries) throws IOException {
        List<RuleChange> changes = entries.stream()
                .map(entry -> new RuleChange(
                        entry.state(), RuleState.absent(entry.state().name())))
                .toList();
        book.commit(changes);
        return new Outcome(changes, List.of());
    }

    private Optional<Instant> deadline(Lifetime lifetime) {
        return lifetime instanceof Lifetime.Limited limited
                ? Optional.of(clock.instant().plus(limited.time()))
                : Optional.empty();
    }

    /** However often a temporary rule is edited, it returns to what it was before the first of those edits. */
    private static RuleChange change(
            RuleState before, @Nullable Rule rule, Lifetime lifetime, Optional<Instant> deadline, boolean byApply) {
        Undo undo = before.undo();
        if (lifetime instanceof Lifetime.Permanent) {
            undo = null;
        } else if (deadline.isPresent()) {
            boolean starts = undo == null && !Objects.equals(rule, before.rule());
            boolean renewed = undo != null && lifetime instanceof Lifetime.Limited;
            if (starts || renewed) {
                undo = new Undo(deadline.get(), before.permanent(), byApply);
            }
        }
        return new RuleChange(before, new RuleState(before.name(), rule, undo));
    }

    private static RuleState undone(RuleState state) {
        return new RuleState(state.name(), state.permanent(), null);
    }

    private static List<RuleChange> effective(List<RuleChange> changes) {
        return changes.stream()
                .filter(change -> change.kind() != RuleChange.Kind.UNCHANGED)
                .toList();
    }

    private static List<Rule> rulesOf(List<RuleChange> changes) {
        return changes.stream()
                .flatMap(change -> Optional.ofNullable(change.after().rule()).stream())
                .toList();
    }
}
