package shaper.cli.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;
import shaper.cli.config.RuleEdit;
import shaper.cli.config.RuleOption;
import shaper.cli.control.Field;
import shaper.cli.control.Verb;
import shaper.core.rule.Rule;

@Command(
        header = "Create or change a rule.",
        description = {
            "Changes only the options given, and returns once the rule is in force and stored."
                    + " The value none clears an option. With no --addr, --port or --proto, a rule matches all of"
                    + " its interface's traffic.",
            "",
            "A RATE is 10mbit, 1.5MB/s, 100pkt/s or 5conn/s. A bare number is bytes a second."
                    + " It limits both directions; in=RATE,out=RATE limits what the interface receives and sends."
                    + " Repeat an option to combine units. A LIST has commas.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  shaper set backup --port 873 --total out=20mbit",
            "  shaper set guests --dev lan0 --addr 10.9.0.0/24 --per-host 5mbit",
            "  shaper set ssh --port 22 --exempt",
            "  shaper set link --total 2mbit --for 10min"
        })
final class SetCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The rule's name: letters, digits, _ and -.")
    String name = "";

    @Mixin
    private final ChangeOptions change = new ChangeOptions();

    @Mixin
    private final Client client = new Client();

    static void addRuleOptions(CommandSpec spec) {
        for (RuleOption option : RuleOption.values()) {
            OptionSpec.Builder builder = OptionSpec.builder("--" + option.key())
                    .description(option.help())
                    .order(option.ordinal());
            switch (option.kind()) {
                case FLAG -> builder.type(Boolean.class).negatable(true);
                case SINGLE -> builder.type(String.class).paramLabel(option.label());
                case LIST, RATES ->
                    builder.type(List.class).auxiliaryTypes(String.class).paramLabel(option.label());
            }
            spec.addOption(builder.build());
        }
    }

    @Override
    public Integer call() throws IOException {
        List<String> options = new ArrayList<>();
        for (RuleOption option : RuleOption.values()) {
            Object given = client.spec().findOption("--" + option.key()).getValue();
            if (given != null) {
                List<?> values = given instanceof List<?> several ? several : List.of(given);
                values.forEach(value -> options.add(option.key() + "=" + value));
            }
        }
        // Checked here too, so that a typo is named at once even when no daemon runs.
        Rule.checkName(name);
        RuleEdit.of(options);
        return client.ask(change.request(Verb.SET).add(Field.NAME, name).addAll(Field.OPTION, options));
    }
}
