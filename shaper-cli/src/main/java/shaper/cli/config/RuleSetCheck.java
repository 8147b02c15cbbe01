package shaper.cli.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import shaper.core.match.RuleIndex;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;

/** What can be said against a file's rules without asking a daemon. */
public final class RuleSetCheck {
    private RuleSetCheck() {}

    /** An empty file is more often a failed download or redirect than a wish for no rules. */
    public static void checkNotEmpty(List<Rule> rules, boolean force) {
        if (rules.isEmpty() && !force) {
            throw new InvalidRuleException("the file has no rules; to remove them all, add --force");
        }
    }

    /** Refuses what a daemon with no rules would. */
    public static void check(List<Rule> rules, boolean force) {
        Map<String, RuleIndex<Boolean>> indexes = new HashMap<>();
        for (Rule rule : rules) {
            try {
                if (!force) {
                    Lockout.check(null, rule);
                }
            } catch (InvalidRuleException e) {
                throw RuleBlame.blame(rule.name(), e);
            }
            indexes.put(
                    rule.dev(),
                    indexes.getOrDefault(rule.dev(), RuleIndex.empty()).with(rule, true));
        }
    }
}
