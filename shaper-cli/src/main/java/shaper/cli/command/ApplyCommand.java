package shaper.cli.command;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import shaper.cli.config.RuleLine;
import shaper.cli.config.RuleSetCheck;
import shaper.cli.config.RulesFile;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;
import shaper.cli.value.Text;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;

@Command(
        header = "Replace all rules with those of a TOML file.",
        description = "All or nothing. Rules that stay the same keep their queues and counters."
                + " The file's keys are the options of set.",
        footerHeading = "%nExample of a file:%n",
        footer = {
            "  dev = \"eth0\"",
            "  [rule.guests]",
            "  addr = [\"10.9.0.0/24\", \"fd00:9::/64\"]",
            "  per-host = \"5mbit\""
        })
final class ApplyCommand implements Callable<Integer> {
    private static final String STANDARD_INPUT = "-";

    @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
    String path = "";

    @Option(names = "--check", description = "Only validate the file. This needs no daemon.")
    boolean check;

    @Option(names = "--dry-run", description = "Print what would change, and change nothing.")
    boolean dryRun;

    @Mixin
    private final ChangeOptions change = new ChangeOptions();

    @Mixin
    private final Client client = new Client();

    @Override
    public Integer call() throws IOException {
        Request request = change.request(Verb.APPLY).flag(Field.DRY_RUN, dryRun);
        RulesFile file = load();
        List<Rule> rules = file.rules();
        try {
            RuleSetCheck.checkNotEmpty(rules, change.force);
            if (!check) {
                rules.forEach(rule -> request.add(Field.RULE, RuleLine.write(rule)));
                return client.ask(request);
            }
            RuleSetCheck.check(rules, change.force);
        } catch (InvalidRuleException e) {
            throw new InvalidRuleException(file.locate(Text.message(e)));
        }
        client.print(
                change.json
                        ? "{\"changed\":false,\"valid\":true,\"rule_count\":" + rules.size() + "}\n"
                        : "valid: " + Text.count(rules.size(), "rule") + "\n");
        return 0;
    }

    private RulesFile load() throws IOException {
        boolean piped = path.equals(STANDARD_INPUT);
        try (InputStream content = piped ? System.in : Files.newInputStream(Path.of(path))) {
            return RulesFile.load(piped ? "standard input" : path, content);
        } catch (IOException e) {
            throw new IOException("cannot read " + path + ": " + Text.reason(e) + "; give a rules file, or -", e);
        }
    }
}
