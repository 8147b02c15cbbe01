package shaper.cli.command;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import shaper.cli.config.RuleSetCheck;
import shaper.cli.config.RulesFile;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;
import shaper.cli.value.Text;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;

final class ApplyCommand extends ChangeCommand {
    private static final String STANDARD_INPUT = "-";

    private final ArgSpec fileName = word("FILE", /* required= */ true, "The file, or - for standard input.");
    private final ArgSpec check = flag("--check", "Only validate the file. This needs no daemon.");
    private final ArgSpec dryRun = flag("--dry-run", "Print what would change, and change nothing.");

    ApplyCommand() {
        super(
                "Replace all rules with those of a TOML file.",
                "All or nothing. Rules that stay the same keep their queues and counters."
                        + " The file's keys are the options of set.");
        examples(
                "Example of a file",
                "  dev = \"eth0\"",
                "  [rule.guests]",
                "  addr = [\"10.9.0.0/24\", \"fd00:9::/64\"]",
                "  per-host = \"5mbit\"");
    }

    @Override
    public Integer call() throws IOException {
        Request request = request(Verb.APPLY).flag(Field.DRY_RUN, isSet(dryRun));
        RulesFile file = load(text(fileName));
        List<Rule> rules = file.rules();
        try {
            RuleSetCheck.checkNotEmpty(rules, isSet(force));
            if (!isSet(check)) {
                return ask(request.addRules(rules));
            }
            RuleSetCheck.check(rules, isSet(force));
        } catch (InvalidRuleException e) {
            throw new InvalidRuleException(file.locate(Text.message(e)));
        }
        print(
                isSet(json)
                        ? "{\"changed\":false,\"valid\":true,\"rule_count\":" + rules.size() + "}\n"
                        : "valid: " + Text.count(rules.size(), "rule") + "\n");
        return 0;
    }

    private static RulesFile load(String path) throws IOException {
        boolean piped = path.equals(STANDARD_INPUT);
        try (InputStream content = piped ? System.in : Files.newInputStream(Path.of(path))) {
            return RulesFile.load(piped ? "standard input" : path, content);
        } catch (IOException e) {
            throw new IOException("cannot read " + path + ": " + Text.reason(e) + "; give a rules file, or -", e);
        }
    }
}
