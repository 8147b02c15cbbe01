package shaper.cli.config;

import java.util.List;
import shaper.core.rule.Rule;

/** A whole rule on one line, as the store keeps it: {@code web dev=eth0 port=80 port=443}. */
public final class RuleLine {
    private static final List<RuleOption> OPTIONS = List.of(RuleOption.values());

    private RuleLine() {}

    public static String write(Rule rule) {
        StringBuilder line = new StringBuilder(rule.name());
        for (RuleOption option : OPTIONS) {
            for (String value : option.write(rule)) {
                line.append(' ').append(option.key()).append('=').append(value);
            }
        }
        return line.toString();
    }

    public static Rule read(String line) {
        List<String> words = List.of(line.split(" ", -1));
        return RuleEdit.of(words.subList(1, words.size())).create(words.getFirst(), "");
    }
}
