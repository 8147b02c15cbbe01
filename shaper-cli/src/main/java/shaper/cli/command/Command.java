package shaper.cli.command;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import shaper.cli.control.ControlClient;
import shaper.cli.control.Namespace;
import shaper.cli.control.Request;
import shaper.cli.control.Response;
import shaper.cli.value.Text;

/**
 * A verb's arguments, and its way to the daemon. The help lists arguments in the order in which they are declared. They
 * are declared by calls, since reading picocli's annotations would be a third of a command's time.
 */
abstract class Command implements Callable<Integer> {
    private static final String SOCKET_OPTION = "--socket";

    final CommandSpec spec = CommandSpec.wrapWithoutInspection(this);

    private final ArgSpec socket = add(OptionSpec.builder(SOCKET_OPTION)
            .type(String.class)
            .paramLabel("PATH")
            .order(98)
            .description("The daemon's socket. Default: SHAPER_SOCKET, else that of this network namespace."));

    Command(String header, String... description) {
        spec.usageMessage().header(header).description(description);
        add(OptionSpec.builder("-h", "--help").usageHelp(true).order(99).description("Print this help."));
    }

    final void examples(String heading, String... lines) {
        spec.usageMessage().footerHeading("%n" + heading + ":%n").footer(lines);
    }

    final ArgSpec add(OptionSpec.Builder builder) {
        OptionSpec option = builder.build();
        spec.addOption(option);
        return option;
    }

    final ArgSpec flag(String name, String help) {
        return add(OptionSpec.builder(name).type(boolean.class).description(help));
    }

    /** An option with a value of this type. One whose type is {@link List} may be repeated. */
    final ArgSpec option(String name, String label, Class<?> type, String help) {
        return add(optionBuilder(name, label, type, help));
    }

    static OptionSpec.Builder optionBuilder(String name, String label, Class<?> type, String help) {
        OptionSpec.Builder builder =
                OptionSpec.builder(name).type(type).paramLabel(label).description(help);
        return type == List.class ? builder.auxiliaryTypes(String.class) : builder;
    }

    /** The next argument that is not an option. */
    final ArgSpec word(String label, boolean required, String help) {
        return add(PositionalParamSpec.builder()
                .index(Integer.toString(spec.positionalParameters().size()))
                .type(String.class)
                .arity(required ? "1" : "0..1")
                .required(required)
                .paramLabel(label)
                .description(help));
    }

    /** All the arguments that are not options. */
    final ArgSpec words(String label, String help) {
        return add(PositionalParamSpec.builder()
                .type(List.class)
                .auxiliaryTypes(String.class)
                .arity("0..1")
                .paramLabel(label)
                .description(help));
    }

    private ArgSpec add(PositionalParamSpec.Builder builder) {
        PositionalParamSpec word = builder.build();
        spec.addPositional(word);
        return word;
    }

    static boolean isSet(ArgSpec flag) {
        return Boolean.TRUE.equals(flag.getValue());
    }

    static @Nullable String given(ArgSpec optional) {
        return optional.getValue();
    }

    static String text(ArgSpec required) {
        return Objects.requireNonNull(given(required));
    }

    static List<String> list(ArgSpec repeated) {
        return Objects.requireNonNullElse(repeated.getValue(), List.of());
    }

    /** The option may also come before the verb. */
    final Path socket() throws IOException {
        String typed = given(given(socket) != null ? socket : spec.root().findOption(SOCKET_OPTION));
        String path = typed != null ? typed : System.getenv("SHAPER_SOCKET");
        return path == null || path.isEmpty() ? Namespace.current().socket() : Path.of(path);
    }

    /** Prints the daemon's answer. Its refusal is thrown. */
    final int ask(Request request) throws IOException {
        Response response = new ControlClient(socket()).call(request);
        print(response.output());
        PrintWriter err = spec.commandLine().getErr();
        response.warnings().forEach(warning -> err.println("shaper: warning: " + Text.printable(warning)));
        err.flush();
        return 0;
    }

    /** A full disk under {@code export > FILE} must not pass for success. */
    final void print(String output) throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        out.print(output);
        if (out.checkError() || System.out.checkError()) {
            throw new IOException("the output was cut short; is the disk full, or the pipe closed?");
        }
    }
}
