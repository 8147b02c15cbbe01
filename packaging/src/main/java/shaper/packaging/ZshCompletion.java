package shaper.packaging;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A native zsh completion function. picocli's own script only emulates bash's, and can't be autoloaded. */
final class ZshCompletion {
    private static final String CONTINUED = " \\\n        ";

    private ZshCompletion() {}

    static String of(CommandSpec root) {
        String verbs = verbs(root)
                .map(verb -> quoted(verb.name() + ":"
                        + summary(
                                verb.usageMessage().header(),
                                verb.usageMessage().description())))
                .collect(joining("\n      "));
        String cases = verbs(root)
                .map(verb -> "      " + verb.name() + ") _arguments" + CONTINUED + arguments(verb) + " ;;")
                .collect(joining("\n"));
        return """
                #compdef shaper
                local curcontext=$curcontext state line
                _arguments -C %s '1: :->verb' '*:: :->rest' && return
                case $state in
                  verb)
                    local -a verbs=(
                      %s
                    )
                    _describe verb verbs ;;
                  rest)
                    case $words[1] in
                %s
                    esac ;;
                esac
                """.formatted(arguments(root), verbs, cases);
    }

    private static Stream<CommandSpec> verbs(CommandSpec root) {
        return root.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .filter(verb -> !verb.usageMessage().hidden());
    }

    private static String arguments(CommandSpec command) {
        Stream<String> options =
                command.options().stream().filter(option -> !option.hidden()).flatMap(ZshCompletion::spellings);
        Stream<String> positionals =
                command.positionalParameters().stream().map(each -> (each.isMultiValue() ? "*" : "") + value(each));
        return Stream.concat(options, positionals).map(ZshCompletion::quoted).collect(joining(CONTINUED));
    }

    private static Stream<String> spellings(OptionSpec option) {
        String repeat = option.isMultiValue() ? "*" : "";
        String help = "[" + summary(option.description()).replaceAll("[\\[\\]]", "\\\\$0") + "]";
        String rest = option.arity().max() == 0 ? help : "=" + help + value(option);
        Stream<String> negated =
                option.negatable() ? Stream.of("--no-" + option.longestName().substring(2)) : Stream.empty();
        return Stream.concat(Stream.of(option.names()).map(name -> repeat + name + rest), negated);
    }

    private static String value(ArgSpec argument) {
        Iterable<String> candidates = argument.completionCandidates();
        String action;
        if (candidates != null) {
            action = "(" + String.join(" ", candidates) + ")";
        } else if (argument.type() == Path.class || argument.paramLabel().equals("FILE")) {
            action = "_files";
        } else {
            action = argument.paramLabel().equals("DEV") ? "_net_interfaces" : "()";
        }
        return ":" + argument.paramLabel().replace(":", "\\:") + ":" + action;
    }

    /** The first sentence there is. */
    private static String summary(String[]... texts) {
        return Stream.of(texts).flatMap(Stream::of).findFirst().orElse("").replaceFirst("(?s)\\.(\\s.*|%n.*|$)", "");
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
