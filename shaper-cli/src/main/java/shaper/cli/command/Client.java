package shaper.cli.command;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import shaper.cli.control.ControlClient;
import shaper.cli.control.Namespace;
import shaper.cli.control.Request;
import shaper.cli.control.Response;
import shaper.cli.value.Text;

/** The options that every verb has, and the way to the daemon that they give. */
final class Client {
    private static final String SOCKET_OPTION = "--socket";

    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec spec;

    @Option(
            names = SOCKET_OPTION,
            paramLabel = "PATH",
            order = 98,
            description = "The daemon's socket. Default: SHAPER_SOCKET, else that of this network namespace.")
    @Nullable
    String socket;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 99,
            description = "Print this help.")
    boolean help;

    CommandSpec spec() {
        return Objects.requireNonNull(spec);
    }

    /** The option may also come before the verb. */
    Path socket() throws IOException {
        String given = socket != null
                ? socket
                : spec().root().findOption(SOCKET_OPTION).getValue();
        String path = given != null ? given : System.getenv("SHAPER_SOCKET");
        return path == null || path.isEmpty() ? Namespace.current().socket() : Path.of(path);
    }

    /** Prints the daemon's answer. Its refusal is thrown. */
    int ask(Request request) throws IOException {
        Response response = new ControlClient(socket()).call(request);
        print(response.output());
        PrintWriter err = spec().commandLine().getErr();
        response.warnings().forEach(warning -> err.println("shaper: warning: " + Text.printable(warning)));
        err.flush();
        return 0;
    }

    /** A full disk under {@code export > FILE} must not pass for success. */
    void print(String output) throws IOException {
        PrintWriter out = spec().commandLine().getOut();
        out.print(output);
        if (out.checkError() || System.out.checkError()) {
            throw new IOException("the output was cut short; is the disk full, or the pipe closed?");
        }
    }
}
