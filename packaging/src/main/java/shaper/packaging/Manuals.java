package shaper.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.codegen.docgen.manpage.ManPageGenerator;
import shaper.cli.command.Main;

/** Writes AsciiDoc man pages, and completion for bash and zsh, into the directory that its argument names. */
public final class Manuals {
    private Manuals() {}

    public static void main(String[] arguments) throws IOException {
        Path directory = Files.createDirectories(Path.of(arguments[0]));
        CommandLine shaper = Main.commandLine();
        // bash-completion sources this file; it is not a program.
        Files.writeString(
                directory.resolve("shaper.bash"),
                AutoComplete.bash("shaper", shaper).replaceFirst("^#!.*\n", ""));
        Files.writeString(directory.resolve("shaper.zsh"), ZshCompletion.of(shaper.getCommandSpec()));
        System.exit(ManPageGenerator.generateManPage(
                directory.toFile(), null, new boolean[0], true, shaper.getCommandSpec()));
    }
}
