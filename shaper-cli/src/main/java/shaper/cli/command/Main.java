package shaper.cli.command;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import shaper.cli.control.ControlClient;
import shaper.cli.value.Text;
import shaper.core.rule.InvalidRuleException;

/** The {@code shaper} command. */
public final class Main {
    private static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;
    private static final int MAX_ERROR_LENGTH = 1000;

    private Main() {}

    public static void main(String[] args) {
        ControlClient.prepare();
        // Not System.exit, which starts up the logging system just to report itself. No hook is left to run.
        Runtime.getRuntime().halt(run(args));
    }

    /** Runs a command line, and returns its exit status. */
    public static int run(String... args) {
        if (args.length > 0 && args[0].equals("help")) {
            return args.length == 1 ? run("--help") : run(args[1], "--help");
        }
        Map<String, Supplier<Command>> verbs = verbs();
        // Setting a verb up takes time, so the others are left out when they can be.
        if (args.length > 0 && verbs.containsKey(args[0])) {
            verbs.keySet().retainAll(List.of(args[0]));
        }
        return commandLine(verbs).execute(args);
    }

    /** The whole model, from which the man pages and completion are made. */
    public static CommandLine commandLine() {
        return commandLine(verbs());
    }

    private static Map<String, Supplier<Command>> verbs() {
        Map<String, Supplier<Command>> verbs = new LinkedHashMap<>();
        verbs.put("daemon", DaemonCommand::new);
        verbs.put("set", SetCommand::new);
        verbs.put("rm", RmCommand::new);
        verbs.put("status", StatusCommand::new);
        verbs.put("flows", FlowsCommand::new);
        verbs.put("top", TopCommand::new);
        verbs.put("explain", ExplainCommand::new);
        verbs.put("apply", ApplyCommand::new);
        verbs.put("export", ExportCommand::new);
        return verbs;
    }

    private static CommandLine commandLine(Map<String, Supplier<Command>> verbs) {
        // Otherwise picocli loads java.sql and java.time by reflection, for converters that nothing here uses.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        CommandLine root = new CommandLine(new RootCommand().spec);
        verbs.forEach((name, verb) -> {
            CommandSpec spec = verb.get().spec;
            spec.usageMessage().sortOptions(false).abbreviateSynopsis(true);
            root.addSubcommand(name, new CommandLine(spec));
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
}
