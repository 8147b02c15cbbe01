package shaper.cli.command;

import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import picocli.CommandLine.Model.OptionSpec;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;

/** What comes before the verb, and what happens with none. */
final class RootCommand extends Command {
    RootCommand() {
        super(
                "Limit and share out the bandwidth of Linux network interfaces.",
                "With no verb, shows the status. For a verb's options, see 'shaper VERB --help'.");
        add(OptionSpec.builder("-V", "--version").versionHelp(true).description("Print the version."));
        examples(
                "Examples",
                "  shaper daemon eth0 &",
                "  shaper set link --total in=95mbit,out=18mbit",
                "  shaper set guests --addr 10.9.0.0/24 --per-host 5mbit",
                "  shaper top");
        Map<String, String> statuses = new LinkedHashMap<>();
        statuses.put("0", "done");
        statuses.put("1", "failed");
        statuses.put("2", "wrong usage or value");
        spec.name("shaper")
                .versionProvider(RootCommand::version)
                .usageMessage()
                .synopsisSubcommandLabel("[VERB]")
                .commandListHeading("%nVerbs:%n")
                .exitCodeListHeading("%nExit status:%n")
                .exitCodeList(statuses);
    }

    @Override
    public Integer call() throws IOException {
        return ask(new Request(Verb.STATUS));
    }

    private static String[] version() throws IOException {
        Properties build = new Properties();
        try (InputStream file = Objects.requireNonNull(RootCommand.class.getResourceAsStream("build.properties"))) {
            build.load(file);
        }
        return new String[] {"shaper " + build.getProperty("version")};
    }
}
