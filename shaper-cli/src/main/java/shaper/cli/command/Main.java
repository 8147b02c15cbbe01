package shaper.cli.command;

import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;
import shaper.cli.value.Text;
import shaper.core.rule.InvalidRuleException;

/** The {@code shaper} command. */
@Command(
        name = "shaper",
        versionProvider = Main.Version.class,
        header = "Limit and share out the bandwidth of Linux network interfaces.",
        description = "With no verb, shows the status. For a verb's options, see 'shaper VERB --help'.",
        synopsisSubcommandLabel = "[VERB]",
        commandListHeading = "%nVerbs:%n",
        footerHeading = "%nExamples:%n",
        footer = {
            "  shaper daemon eth0 &",
            "  shaper set link --total in=95mbit,out=18mbit",
            "  shaper set guests --addr 10.9.0.0/24 --per-host 5mbit",
            "  shaper top"
        },
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:done", "1:failed", "2:wrong usage or value"})
public final class Main implements Callable<Integer> {
    private static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;
    private static final int MAX_ERROR_LENGTH = 1000;

    @Mixin
    private final Client client = new Client();

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Print the version.")
    boolean version;

    public static void main(String[] args) {
        // Not System.exit, which starts up the logging system just to report itself. Nothing here has a hook left to
        // run.
        Runtime.getRuntime().halt(run(args));
    }

    /** Runs a command line, and returns its exit status. */
    public static int run(String... args) {
        if (args.length > 0 && args[0].equals("help")) {
            return args.length == 1 ? run("--help") : run(args[1], "--help");
        }
        Map<String, Class<?>> verbs = verbs();
        // Reading a verb's annotations is much of a command's time, so the others are left out when they can be.
        if (args.length > 0 && verbs.containsKey(args[0])) {
            verbs.keySet().retainAll(List.of(args[0]));
        }
        return commandLine(verbs).execute(args);
    }

    /** The whole model, from which the man pages and completion are made. */
    public static CommandLine commandLine() {
        return commandLine(verbs());
    }

    @Override
    public Integer call() throws IOException {
        return client.ask(new Request(Verb.STATUS));
    }

    private static Map<String, Class<?>> verbs() {
        Map<String, Class<?>> verbs = new LinkedHashMap<>();
        verbs.put("daemon", DaemonCommand.class);
        verbs.put("set", SetCommand.class);
        verbs.put("rm", RmCommand.class);
        verbs.put("status", StatusCommand.class);
        verbs.put("flows", FlowsCommand.class);
        verbs.put("top", TopCommand.class);
        verbs.put("explain", ExplainCommand.class);
        verbs.put("apply", ApplyCommand.class);
        verbs.put("export", ExportCommand.class);
        return verbs;
    }

    private static CommandLine commandLine(Map<String, Class<?>> verbs) {
        // Otherwise picocli loads java.sql and java.time by reflection, for converters that nothing here uses.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        CommandLine root = new CommandLine(new Main());
        verbs.forEach((name, type) -> {
            CommandLine verb = new CommandLine(type);
            if (verb.getCommand() instanceof SetCommand) {
                SetCommand.addRuleOptions(verb.getCommandSpec());
            }
            verb.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
            root.addSubcommand(name, verb);
        });
        return root.setExpandAtFiles(false)
                .setParameterExceptionHandler((e, _) -> misuse(e))
                .setExecutionExceptionHandler((e, line, _) -> switch (e) {
                    case InvalidRuleException _ -> complain(line, Text.message(e), WRONG_USAGE);
                    case IOException _ -> complain(line, Text.message(e), FAILED);
                    default -> complain(line, "a fault in shaper (" + e + "); please report it", FAILED);
                });
    }

    private static int misuse(ParameterException e) {
        CommandLine line = e.getCommandLine();
        String cure = "see '" + line.getCommandSpec().qualifiedName() + " --help'";
        String cause = Text.message(e);
        if (e instanceof UnmatchedArgumentException unmatched) {
            String kind = line.getSubcommands().isEmpty() ? "unexpected argument " : "unknown verb ";
            cause = (unmatched.isUnknownOption() ? "unknown option " : kind)
                    + Text.quote(unmatched.getUnmatched().getFirst());
            if (!unmatched.isUnknownOption() && !line.getSubcommands().isEmpty()) {
                // Picocli's guess goes by spelling, and would answer 'show' with 'flows'.
                cure = "choose from " + String.join(", ", line.getSubcommands().keySet());
            } else if (!unmatched.getSuggestions().isEmpty()) {
                cure = "try " + String.join(", ", unmatched.getSuggestions()) + ", or " + cure;
            } else if (line.getCommand() instanceof SetCommand) {
                cure = "write it like 'shaper set web --port 80,443 --total 10mbit', or " + cure;
            }
        }
        return complain(line, cause + "; " + cure, WRONG_USAGE);
    }

    private static int complain(CommandLine line, String message, int status) {
        line.getErr()
                .println("shaper: "
                        + Text.printable(message.substring(0, Math.min(message.length(), MAX_ERROR_LENGTH))));
        line.getErr().flush();
        return status;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() throws IOException {
            Properties build = new Properties();
            try (InputStream file = Objects.requireNonNull(Main.class.getResourceAsStream("build.properties"))) {
                build.load(file);
            }
            return new String[] {"shaper " + build.getProperty("version")};
        }
    }
}
