package shaper.cli.datapath;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import shaper.cli.datapath.InterfaceReport.State;
import shaper.core.engine.FlowFilter;
import shaper.core.match.RuleIndex;
import shaper.core.policy.RuleAccount;
import shaper.core.rule.Direction;
import shaper.core.rule.Rule;
import shaper.linux.link.Link;

/** An interface name and its rules, which follow whichever interface has that name. Guarded by the datapath's lock. */
final class ManagedInterface {
    private static final long RETRY_NS = 1_000_000_000;

    private final String name;
    private final Kernel kernel;
    private final LoopPool loops;
    private final DatapathOptions options;
    private final Consumer<String> log;
    private final Map<String, Rule> rules = new HashMap<>();

    private RuleIndex<RuleAccount> index = RuleIndex.empty();
    private State state = State.WAITING;
    private String reason = "";
    private long retryAtNs = System.nanoTime();
    private volatile @Nullable Attachment attachment;

    ManagedInterface(String name, Kernel kernel, LoopPool loops, DatapathOptions options, Consumer<String> log) {
        this.name = name;
        this.kernel = kernel;
        this.loops = loops;
        this.options = options;
        this.log = log;
    }

    /** The part of a change that can fail: attaches if the interface exists, and diverts the new rules' traffic. */
    void prepare(Datapath.Change change) throws IOException {
        if (attachment == null && !change.added().isEmpty()) {
            attachIfPresent();
        }
        Attachment attached = attachment;
        if (attached != null) {
            attached.widen(change.widening());
        }
    }

    /** Undoes a successful {@link #prepare}. */
    void abandon(Datapath.Change change) {
        narrow(change.widening());
    }

    /** Puts a prepared change in force. */
    void commit(Datapath.Change change) {
        change.removed().forEach(rule -> rules.remove(rule.name()));
        change.added().forEach(rule -> rules.put(rule.name(), rule));
        index = change.index();
        Attachment attached = attachment;
        if (attached != null) {
            attached.install(index);
        }
    }

    void narrow(List<Rule> gone) {
        Attachment attached = attachment;
        if (attached != null && hasRules()) {
            attached.narrow(gone);
        }
    }

    boolean hasRules() {
        return !index.isEmpty();
    }

    /** Needs no lock. */
    void failOpenIfTapIsLost() throws IOException {
        Attachment attached = attachment;
        if (attached != null) {
            attached.failOpenIfTapIsLost();
        }
    }

    /** Lets go of an attachment that no longer works, or whose interface no longer has this name. */
    void detachIfStale() throws IOException {
        Attachment attached = attachment;
        if (attached == null) {
            return;
        }
        if (kernel.links().find(name).filter(attached::serves).isEmpty()) {
            detach();
            enterWaiting();
            retryAtNs = System.nanoTime();
        } else if (!attached.isIntact()) {
            detach();
            enter(State.FAILED, "shaper's TAP or program for " + name + " was taken away; attaching again");
        }
    }

    /** After a failure it tries once a second, since each try makes link events of its own. */
    void attachIfDue() {
        long nowNs = System.nanoTime();
        if (attachment != null || (state == State.FAILED && nowNs - retryAtNs < 0)) {
            return;
        }
        retryAtNs = nowNs + RETRY_NS;
        try {
            attachIfPresent();
        } catch (IOException e) {
            // The state has the reason, and the log has it once.
        }
    }

    /** Whether {@link #attachIfDue} should be called again even if no link changes. */
    boolean wantsRetry() {
        return state == State.FAILED;
    }

    private void attachIfPresent() throws IOException {
        Optional<Link> link = kernel.links().find(name);
        if (link.isEmpty()) {
            enterWaiting();
            return;
        }
        Optional<String> refusal = Eligibility.refusal(name, link.get());
        if (refusal.isPresent()) {
            enter(State.REFUSED, refusal.get());
            throw new IOException(refusal.get());
        }
        try {
            Attachment attached = new Attachment(kernel, loops, link.get(), options);
            attachment = attached;
            attached.install(index);
            attached.widen(rules.values());
            enter(State.ATTACHED, "");
            Eligibility.caution(link.get()).ifPresent(log);
        } catch (IOException e) {
            detach();
            enter(State.FAILED, String.valueOf(e.getMessage()));
            throw e;
        }
    }

    void detach() {
        Attachment attached = attachment;
        attachment = null;
        if (attached != null) {
            try {
                attached.close();
            } catch (IOException e) {
                log.accept("while detaching from " + name + ": " + e.getMessage());
            }
        }
    }

    private void enterWaiting() {
        enter(State.WAITING, "there is no interface " + name + "; its rules wait for it");
    }

    private void enter(State next, String why) {
        if (next != state || !why.equals(reason)) {
            log.accept(next == State.ATTACHED ? "attached to " + name : why);
        }
        state = next;
        reason = why;
    }

    InterfaceReport report() {
        Attachment attached = attachment;
        return attached == null
                ? new InterfaceReport(name, state, reason, null, null)
                : new InterfaceReport(
                        name, state, reason, attached.report(Direction.IN), attached.report(Direction.OUT));
    }

    Stream<DeviceFlow> flows(FlowFilter filter, int top) {
        Attachment attached = attachment;
        return attached == null ? Stream.empty() : attached.flows(filter, top);
    }
}
