package shaper.cli.config;

import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.tomlj.Toml;
import shaper.core.rule.Rule;

/** Writes rules as the file that {@link RulesFile} reads. */
public final class RulesFileWriter {
    private static final Pattern NUMBER = Pattern.compile("\\d+");

    private RulesFileWriter() {}

    public static void write(List<Rule> rules, PrintWriter out) {
        String gap = "";
        for (Rule rule : rules) {
            out.println(gap + "[" + RulesFile.RULES_KEY + "." + rule.name() + "]");
            for (RuleOption option : RuleOption.values()) {
                List<String> values = option.write(rule);
                if (!values.isEmpty()) {
                    out.println(option.key() + " = " + literals(option, values));
                }
            }
            gap = "\n";
        }
    }

    private static String literals(RuleOption option, List<String> values) {
        return values.size() == 1
                ? literal(option, values.getFirst())
                : values.stream().map(value -> literal(option, value)).collect(Collectors.joining(", ", "[", "]"));
    }

    private static String literal(RuleOption option, String value) {
        boolean bare = option.kind() == RuleOption.Kind.FLAG
                || (option != RuleOption.DEV && NUMBER.matcher(value).matches());
        return bare ? value : "\"" + Toml.tomlEscape(value) + "\"";
    }
}
