package shaper.cli.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import shaper.cli.config.RuleEdit;
import shaper.cli.config.RuleOption;
import shaper.cli.control.Field;
import shaper.cli.control.Verb;
import shaper.core.rule.Rule;

final class SetCommand extends ChangeCommand {
    private final ArgSpec name = word("NAME", /* required= */ true, "The rule's name: letters, digits, _ and -.");

    SetCommand() {
        super(
                "Create or change a rule.",
                "Changes only the options given, and returns once the rule is in force and stored."
                        + " The value none clears an option. With no --addr, --port or --proto, a rule matches all of"
                        + " its interface's traffic.",
                "",
                "A RATE is 10mbit, 1.5MB/s, 100pkt/s or 5conn/s. A bare number is bytes a second."
                        + " It limits both directions; in=RATE,out=RATE limits what the interface receives and sends."
                        + " Repeat an option to combine units. A LIST has commas.",
                "");
        examples(
                "Examples",
                "  shaper set backup --port 873 --total out=20mbit",
                "  shaper set guests --dev lan0 --addr 10.9.0.0/24 --per-host 5mbit",
                "  shaper set ssh --port 22 --exempt",
                "  shaper set link --total 2mbit --for 10min");
        for (RuleOption option : RuleOption.values()) {
            String typed = "--" + option.key();
            switch (option.kind()) {
                case FLAG ->
                    add(OptionSpec.builder(typed)
                            .type(Boolean.class)
                            .negatable(true)
                            .description(option.help()));
                case SINGLE -> option(typed, option.label(), String.class, option.help());
                case LIST, RATES -> option(typed, option.label(), List.class, option.help());
            }
        }
    }

    @Override
    public Integer call() throws IOException {
        List<String> options = new ArrayList<>();
        for (RuleOption option : RuleOption.values()) {
            Object given = spec.findOption("--" + option.key()).getValue();
            if (given != null) {
                List<?> values = given instanceof List<?> several ? several : List.of(given);
                values.forEach(value -> options.add(option.key() + "=" + value));
            }
        }
        // Checked here too, so that a typo is named at once even when no daemon runs.
        Rule.checkName(text(name));
        RuleEdit.of(options);
        return ask(request(Verb.SET).add(Field.NAME, text(name)).addAll(Field.OPTION, options));
    }
}
