package shaper.cli.book;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import shaper.cli.datapath.Datapath;
import shaper.cli.store.RuleState;
import shaper.cli.store.Store;
import shaper.cli.value.Text;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;
import shaper.core.rule.RuleLimits;

/**
 * The rules, kept in step with the store and the packet path. A change reaches all three or none, and costs what it
 * changes. Callers that read and then change hold this object's lock across both.
 */
public final class RuleBook {
    /** A name's state, and the meter that its rule keeps for as long as it stays on one interface. */
    public record Entry(RuleState state, RuleMeter meter) {}

    /** A change worked out in full, with nothing touched yet. */
    private record Plan(List<Entry> entries, List<Datapath.Change> interfaces) {}

    private final Network network;
    private final Store store;
    private final Consumer<String> log;
    private final Map<String, Entry> entries = new TreeMap<>();
    private final Map<String, RuleIndex<RuleAccount>> indexes = new TreeMap<>();
    private final Guarantees guarantees = new Guarantees();
    private final NavigableSet<RuleState> temporary =
            new TreeSet<>(Comparator.comparing(RuleBook::deadline).thenComparing(RuleState::name));
    private int ruleCount;

    public RuleBook(Network network, Store store, Consumer<String> log) {
        this.network = network;
        this.store = store;
        this.log = log;
    }

    public synchronized int ruleCount() {
        return ruleCount;
    }

    /** In order of name. It includes the rules that a temporary change has removed. */
    public synchronized List<Entry> entries() {
        return List.copyOf(entries.values());
    }

    /** The entry of a name that the user gave. */
    public synchronized Entry entry(String name) throws IOException {
        Rule.checkName(name);
        Entry entry = entries.get(name);
        if (entry == null) {
            throw new IOException("there is no rule named " + name + "; "
                    + (entries.isEmpty() ? "there are no rules" : "'shaper status' lists them"));
        }
        return entry;
    }

    public synchronized RuleIndex<RuleAccount> index(String dev) {
        return indexes.getOrDefault(dev, RuleIndex.empty());
    }

    /** The interfaces that have rules. */
    public synchronized List<String> devices() {
        return List.copyOf(indexes.keySet());
    }

    /** Samples every rule's counters, which is what current rates are measured from. */
    public synchronized void sample(long nowNs) {
        entries.values().forEach(entry -> entry.meter().sample(nowNs));
    }

    synchronized RuleState state(String name) {
        Entry entry = entries.get(name);
        return entry == null ? RuleState.absent(name) : entry.state();
    }

    /** The temporary changes whose time is up. */
    synchronized List<RuleState> due(Instant now) {
        return temporary.stream()
                .takeWhile(state -> !deadline(state).isAfter(now))
                .toList();
    }

    Guarantees guarantees() {
        return guarantees;
    }

    /** Throws what {@link #commit} would for the rules themselves, and changes nothing. */
    synchronized void check(List<RuleChange> changes) {
        plan(changes);
    }

    /** Returns once the changes are in force and stored. If it throws, nothing has changed. */
    synchronized void commit(List<RuleChange> changes) throws IOException {
        if (changes.isEmpty()) {
            return;
        }
        Plan plan = plan(changes);
        store.prepare(changes.stream().map(RuleChange::after).toList());
        network.apply(plan.interfaces());
        try {
            store.commit();
        } catch (IOException e) {
            enforce(plan.interfaces().stream()
                    .map(made -> new Datapath.Change(
                            made.dev(), index(made.dev()), /* added= */ made.removed(), /* removed= */ made.added()))
                    .toList());
            throw e;
        }
        adopt(plan);
        try {
            store.compact(
                    entries.size(),
                    () -> entries.values().stream().map(Entry::state).iterator());
        } catch (IOException e) {
            log.accept("warning: the store is whole, but could not be compacted: " + Text.reason(e));
        }
    }

    /** Puts in force what the store implies already, whatever the state of the disk and the interfaces. */
    synchronized void restore(List<RuleChange> changes) {
        Plan plan = plan(changes);
        enforce(plan.interfaces());
        adopt(plan);
    }

    /** Records restored changes, so that a clock that is set back can't revive what has been undone. */
    synchronized void record(Collection<RuleState> states) {
        try {
            store.prepare(states);
            store.commit();
        } catch (IOException e) {
            log.accept("warning: a temporary change was undone, but the store still lists it: " + Text.message(e));
        }
    }

    /** Puts rules in force where that can be done. The others wait, and the status says why. */
    private void enforce(List<Datapath.Change> changes) {
        for (Datapath.Change change : changes) {
            try {
                network.apply(List.of(change));
            } catch (IOException _) {
                network.restore(List.of(change));
            }
        }
    }

    private Plan plan(List<RuleChange> changes) {
        long nowNs = System.nanoTime();
        Map<String, InterfaceDraft> drafts = new HashMap<>();
        int count = ruleCount;
        // Removals first, so that the overlap limit is checked against the outcome alone.
        for (RuleChange change : changes) {
            Rule old = change.before().rule();
            if (old != null && change.affectsTraffic()) {
                draft(drafts, old).remove(old);
                count--;
            }
        }
        List<Entry> planned = new ArrayList<>(changes.size());
        for (RuleChange change : changes) {
            Rule old = change.before().rule();
            Rule rule = change.after().rule();
            RuleMeter meter = old != null && rule != null && old.dev().equals(rule.dev())
                    ? requireNonNull(entries.get(change.name())).meter()
                    : new RuleMeter(nowNs);
            if (rule != null && change.affectsTraffic()) {
                draft(drafts, rule).add(rule, meter.account());
                count++;
            }
            planned.add(new Entry(change.after(), meter));
        }
        if (count > RuleLimits.MAX_RULES) {
            throw new InvalidRuleException("the limit is " + Text.count(RuleLimits.MAX_RULES, "rule")
                    + "; one rule with --per-host can serve a whole subnet");
        }
        return new Plan(
                planned, drafts.values().stream().map(InterfaceDraft::change).toList());
    }

    private InterfaceDraft draft(Map<String, InterfaceDraft> drafts, Rule rule) {
        return drafts.computeIfAbsent(rule.dev(), dev -> new InterfaceDraft(dev, index(dev)));
    }

    private void adopt(Plan plan) {
        for (Entry entry : plan.entries()) {
            RuleState state = entry.state();
            Entry old = state.isAbsent() ? entries.remove(state.name()) : entries.put(state.name(), entry);
            if (old != null && old.state().undo() != null) {
                temporary.remove(old.state());
            }
            if (state.undo() != null) {
                temporary.add(state);
            }
        }
        for (Datapath.Change change : plan.interfaces()) {
            indexes.compute(change.dev(), (_, _) -> change.index().isEmpty() ? null : change.index());
            change.removed().forEach(guarantees::remove);
            change.added().forEach(guarantees::add);
            ruleCount += change.added().size() - change.removed().size();
        }
    }

    private static Instant deadline(RuleState state) {
        return requireNonNull(state.undo()).deadline();
    }

    /** One interface's part of a plan. */
    private static final class InterfaceDraft {
        private final String dev;
        private final List<Rule> added = new ArrayList<>();
        private final List<Rule> removed = new ArrayList<>();
        private RuleIndex<RuleAccount> index;

        InterfaceDraft(String dev, RuleIndex<RuleAccount> index) {
            this.dev = dev;
            this.index = index;
        }

        void remove(Rule rule) {
            index = index.without(rule);
            removed.add(rule);
        }

        void add(Rule rule, RuleAccount account) {
            index = index.with(rule, account);
            added.add(rule);
        }

        Datapath.Change change() {
            return new Datapath.Change(dev, index, added, removed);
        }
    }
}
