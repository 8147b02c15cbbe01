package shaper.cli.config;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import shaper.cli.value.Text;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;

/** Options to change in a rule. Each value is checked as it is added, before there is any rule to change. */
public final class RuleEdit {
    private static final int MAX_REMEMBERED = 4096;

    /** A large file gives the same few interfaces and rates over and over, and reading them is most of its cost. */
    private static final Map<List<Object>, Consumer<RuleDraft>> REMEMBERED = new ConcurrentHashMap<>();

    private final Map<RuleOption, Consumer<RuleDraft>> changes = new EnumMap<>(RuleOption.class);

    /** From options as {@code key=value}, where a key may come several times. */
    public static RuleEdit of(List<String> options) {
        Map<RuleOption, List<String>> values = new EnumMap<>(RuleOption.class);
        for (String option : options) {
            int equals = option.indexOf('=');
            if (equals < 0) {
                throw Text.refuse(option, "is not key=value");
            }
            values.computeIfAbsent(RuleOption.withKey(option.substring(0, equals)), _ -> new ArrayList<>())
                    .add(option.substring(equals + 1));
        }
        RuleEdit edit = new RuleEdit();
        values.forEach(edit::put);
        return edit;
    }

    /** Adds an option with all its values. */
    public RuleEdit put(RuleOption option, List<String> values) {
        List<String> trimmed = new ArrayList<>(values.size());
        values.forEach(value -> trimmed.add(Text.trim(value)));
        try {
            changes.put(
                    option, option.kind() == RuleOption.Kind.LIST ? option.read(trimmed) : remembered(option, trimmed));
        } catch (InvalidRuleException e) {
            throw new InvalidRuleException(option.key() + ": " + e.getMessage());
        }
        return this;
    }

    public boolean has(RuleOption option) {
        return changes.containsKey(option);
    }

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    public Rule applyTo(Rule base) {
        RuleDraft draft = new RuleDraft(base);
        changes.values().forEach(change -> change.accept(draft));
        return draft.build();
    }

    /** A new rule with these options, on {@code defaultDev} unless they name an interface. */
    public Rule create(String name, String defaultDev) {
        return applyTo(Rule.named(name, defaultDev).build());
    }

    private static Consumer<RuleDraft> remembered(RuleOption option, List<String> values) {
        if (REMEMBERED.size() > MAX_REMEMBERED) {
            REMEMBERED.clear();
        }
        return REMEMBERED.computeIfAbsent(List.of(option, values), _ -> option.read(values));
    }
}
