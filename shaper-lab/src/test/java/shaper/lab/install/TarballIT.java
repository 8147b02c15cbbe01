package shaper.lab.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import shaper.lab.Host;
import shaper.lab.Lab;
import shaper.lab.Wait;
import shaper.lab.WithLab;

@WithLab
class TarballIT {
    private static Installed installed;

    @BeforeAll
    static void unpack(Lab lab) throws IOException {
        installed = new Installed(lab, Files.createDirectory(lab.directory().resolve("unpacked")));
        lab.run(
                "tar",
                "-C",
                "unpacked",
                "--strip-components=1",
                "-xf",
                Installed.builtPackage("*.tar.gz").toString());
    }

    @Test
    void shapesWithNoJavaOnThePath() {
        installed.assertShapes();
    }

    @Test
    void theTrimmedRuntimeServesMetricsTopAndTheRulesFile(Lab lab) {
        Host host = lab.pair().near();
        installed.startDaemon(host, "eth0 --metrics 9595");
        lab.write("good.toml", "[rule.guests]\ntotal = '1mbit'\n");
        lab.write("bad.toml", "[rule.guests]\ntotl = '1mbit'\n");

        installed.shaper(host, "apply good.toml --json");
        assertThat(host.startSh(installed.command("", "apply bad.toml")).await().err())
                .contains("2", "total")
                .hasLineCount(1);
        assertThat(host.sh("printf 'GET /metrics HTTP/1.0\\r\\n\\r\\n' | socat -t 10 - TCP:127.0.0.1:9595"))
                .contains("\"guests\"");
        type(host, "sh", installed.command("TERM=$TERM", "top") + "\n", "guests");
    }

    @Test
    void manPagesListTheOptions(Lab lab) {
        assertThat(lab.run("zcat", "unpacked/share/man/man1/shaper-set.1.gz")).contains("\\-\\-per\\-flow");
    }

    @Test
    void bashCompletesVerbsAndOptions(Lab lab) {
        assertCompletes(lab, "bash --norc", "source unpacked/share/bash-completion/completions/shaper");
    }

    @Test
    void zshCompletesVerbsAndOptions(Lab lab) {
        assertCompletes(
                lab, "zsh -f", "fpath+=($PWD/unpacked/share/zsh/site-functions); autoload compinit; compinit -uD");
    }

    private static void assertCompletes(Lab lab, String shell, String setUp) {
        type(lab.host("terminal"), shell, setUp + "\nshaper stat\t--js\t", "shaper status --json");
    }

    /** Types into a shell in a real terminal, and waits for the screen to show something. */
    private static void type(Host host, String shell, String keys, String expected) {
        String socket = host.namespace();
        host.run("tmux", "-S", socket, "-f", "/dev/null", "new-session", "-d", "HISTFILE=/dev/null " + shell);
        host.run("tmux", "-S", socket, "send-keys", "-l", keys);
        Wait.until(
                "the screen shows " + expected,
                () -> host.run("tmux", "-S", socket, "capture-pane", "-p").contains(expected));
    }
}
