package shaper.cli.config;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import shaper.core.rule.InvalidRuleException;

/** Says in a refusal which of many rules caused it, so that whoever has the file can add the line. */
public final class RuleBlame {
    private static final Pattern BLAMED = Pattern.compile("rule ([\\w-]+)[: ]");

    private RuleBlame() {}

    public static InvalidRuleException blame(String name, InvalidRuleException refusal) {
        return new InvalidRuleException("rule " + name + ": " + refusal.getMessage());
    }

    static Optional<String> blamed(String message) {
        Matcher blamed = BLAMED.matcher(message);
        return blamed.lookingAt() ? Optional.of(blamed.group(1)) : Optional.empty();
    }
}
