package shaper.lab.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Wait;
import shaper.lab.WithLab;

/** {@code top} in a real terminal, which tmux provides. */
@WithLab
class TopIT {
    private Pair link;
    private Host host;
    private Job daemon;

    @BeforeEach
    void open(Lab lab) {
        link = lab.pair();
        host = link.near();
        daemon = host.startDaemon("eth0");
        host.shaper("set zbusy --port 5201 --total 10mbit");
        host.shaper("set idle --port 9 --per-host 1mbit");
        tmux("new-session", "-d", "-x", "100", "-y", "24", "sh");
    }

    @Test
    void showsRatesSortsFiltersAndFollowsAResize() {
        link.far().start("iperf3", "-s");
        link.far().awaitListener(5201);
        host.start("iperf3", "-c", Pair.FAR_V4, "-t", "60");
        startTop();
        await("a graph and a flow", screen -> screen.contains("\u2588\u2588") && screen.contains("> 192.0.2.2:5201"));
        assertThat(screen()).containsSubsequence("\nzbusy", "10 Mbit/s", "\nidle", "1 Mbit/s/host", "sort: rate");

        tmux("send-keys", "ssss");
        await("the order by name", screen -> screen.contains("sort: name"));
        assertThat(screen()).containsSubsequence("\nidle", "\nzbusy");

        tmux("send-keys", "/idl", "Enter");
        await("one rule alone", screen -> screen.contains("filter: idl ") && !screen.contains("zbusy"));
        tmux("send-keys", "Escape");
        await("both rules", screen -> screen.contains("zbusy"));

        for (int rows : new int[] {12, 3, 40}) {
            tmux("resize-window", "-x", Integer.toString(rows * 4), "-y", Integer.toString(rows));
            await(rows + " rows", screen -> screen.startsWith("shaper: 2") && lastLineIsTheKeys(screen, rows));
        }

        daemon.stop();
        await("a word on the lost daemon", screen -> screen.contains("these figures are old"));
    }

    @Test
    void restoresTheTerminalHoweverItEnds() {
        for (String way : new String[] {"q", "C-c", "TERM"}) {
            startTop();
            if (way.equals("TERM")) {
                host.sh("kill $(cat top.pid)");
            } else {
                tmux("send-keys", way);
            }
            await("the shell, as it was, after " + way, screen -> screen.contains("\nrestored"));
            assertThat(screen()).doesNotContain("q quit", "Exception");
            assertThat(tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}"))
                    .isEqualTo("0 1\n");
        }
    }

    @Test
    void saysSoWhenThereIsNoTerminal() {
        assertThat(host.tryShaper("top").err()).hasLineCount(1).contains("needs a terminal");
    }

    private void startTop() {
        tmux(
                "send-keys",
                "clear; was=$(stty -g); sh -c 'echo $$ >top.pid; exec \"$0\" top' '" + Lab.launcher()
                        + "'; [ $(stty -g) = $was ] && printf '\\nrestored\\n'",
                "Enter");
        await("the first screen", screen -> screen.contains("q quit"));
    }

    private static boolean lastLineIsTheKeys(String screen, int rows) {
        return screen.lines().skip(rows - 1L).anyMatch(line -> line.startsWith("s sort"));
    }

    private void await(String what, Predicate<String> condition) {
        try {
            Wait.until("the screen shows " + what, () -> condition.test(screen()));
        } catch (IllegalStateException e) {
            throw new AssertionError(e.getMessage() + ":\n" + screen(), e);
        }
    }

    private String screen() {
        return tmux("capture-pane", "-p");
    }

    private String tmux(String... command) {
        return host.run(Stream.concat(Stream.of("tmux", "-u", "-f", "/dev/null", "-S", "tmux.sock"), Stream.of(command))
                .toArray(String[]::new));
    }
}
