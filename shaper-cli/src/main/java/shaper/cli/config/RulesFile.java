package shaper.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import shaper.cli.value.MatchText;
import shaper.cli.value.Text;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;
import shaper.core.rule.RuleLimits;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlFactory;

/** Reads a TOML file of rules. Every refusal names the file and the line. */
public final class RulesFile {
    public static final int MAX_BYTES = 64 << 20;

    static final String RULES_KEY = "rule";

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final String text;
    private final TomlErrors errors;

    private RulesFile(String name, String text) {
        this.text = text;
        this.errors = new TomlErrors(name, text);
    }

    /** Takes in a file, which errors will call {@code name}. */
    public static RulesFile load(String name, InputStream content) throws IOException {
        byte[] bytes = content.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new InvalidRuleException(name + " is over the limit of " + (MAX_BYTES >> 20) + " MiB for a file");
        }
        String text = new String(bytes, UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw new InvalidRuleException(name + " is not UTF-8 text; save it as UTF-8");
        }
        String body = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        return new RulesFile(name, Text.plainSpaces(body).replace("\r\n", "\n").replace('\r', '\n'));
    }

    /** The rules in the file's order. One has an empty {@code dev} if neither it nor the file names any. */
    public List<Rule> rules() {
        JsonNode root;
        // This parser reads the whole tree at once. A mapper would take 40 ms to set up, only to copy it.
        try (JsonParser parser = new TomlFactory().createParser(ObjectReadContext.empty(), text)) {
            root = (JsonNode) parser.streamReadInputSource();
        } catch (JacksonException e) {
            throw errors.syntax(e.getOriginalMessage());
        }
        String devKey = RuleOption.DEV.key();
        for (Map.Entry<String, JsonNode> entry : root.properties()) {
            String key = entry.getKey();
            if (!key.equals(devKey) && !key.equals(RULES_KEY)) {
                throw errors.at(
                        List.of(key),
                        "unknown key " + Text.quote(key) + "; the nearest known key is "
                                + RuleOption.nearest(key, List.of(devKey, RULES_KEY))
                                + ", and a rule's keys go under [rule.NAME]");
            }
        }
        String dev = root.has(devKey) ? dev(root.get(devKey)) : "";
        JsonNode tables = root.path(RULES_KEY);
        if (!tables.isMissingNode() && !tables.isObject()) {
            throw errors.at(List.of(RULES_KEY), "start each rule with [rule.NAME]");
        }
        if (tables.size() > RuleLimits.MAX_RULES) {
            throw errors.whole("has " + Text.count(tables.size(), "rule") + ", and the limit is "
                    + Text.count(RuleLimits.MAX_RULES, "rule"));
        }
        // Each rule is read by itself, so a large file can use every processor. The first fault is still the one named.
        List<Supplier<Rule>> outcomes = List.copyOf(tables.properties()).parallelStream()
                .map(table -> outcome(table.getKey(), table.getValue(), dev))
                .toList();
        return outcomes.stream().map(Supplier::get).toList();
    }

    /** A refusal made elsewhere, with the line of the rule that it blames, if any. */
    public String locate(String message) {
        return RuleBlame.blamed(message)
                .map(name -> Text.message(errors.at(List.of(RULES_KEY, name), message)))
                .orElse(message);
    }

    /** Gives the rule, or throws its fault. Finding a fault's line takes long, so that waits until it is asked for. */
    private Supplier<Rule> outcome(String name, JsonNode table, String dev) {
        List<String> path = List.of(RULES_KEY, name);
        try {
            Rule.checkName(name);
        } catch (InvalidRuleException e) {
            return fault(path, "rule " + Text.quote(name) + ": " + e.getMessage());
        }
        if (!table.isObject()) {
            return fault(path, "start each rule with [rule.NAME], and put its keys below that");
        }
        RuleEdit edit = new RuleEdit();
        for (Map.Entry<String, JsonNode> entry : table.properties()) {
            try {
                edit.put(RuleOption.withKey(entry.getKey()), values(entry.getValue()));
            } catch (InvalidRuleException e) {
                return fault(List.of(RULES_KEY, name, entry.getKey()), "rule " + name + ": " + e.getMessage());
            }
        }
        try {
            Rule rule = edit.create(name, dev);
            return () -> rule;
        } catch (InvalidRuleException e) {
            return fault(path, "rule " + name + ": " + e.getMessage());
        }
    }

    private Supplier<Rule> fault(List<String> path, String message) {
        return () -> {
            throw errors.at(path, message);
        };
    }

    private String dev(JsonNode value) {
        try {
            return MatchText.readDev(Text.trim(scalar(value)));
        } catch (InvalidRuleException e) {
            throw errors.at(List.of(RuleOption.DEV.key()), "dev: " + e.getMessage());
        }
    }

    private static List<String> values(JsonNode value) {
        return value.isArray() ? value.valueStream().map(RulesFile::scalar).toList() : List.of(scalar(value));
    }

    private static String scalar(JsonNode value) {
        if (value.isContainer()) {
            throw new InvalidRuleException("write the value as on the command line, such as \"in=5mbit,out=2mbit\"");
        }
        if (value.isFloatingPointNumber()) {
            // The parser has dropped the zeros of 1.000, and with them the sign that a thousand may have been meant.
            throw new InvalidRuleException("a number with a point needs quotes and a unit, such as \"1.5mbit\"");
        }
        return value.asString();
    }
}
