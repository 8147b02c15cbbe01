package shaper.cli.top;

import java.io.Console;
import java.io.IOException;
import java.time.Duration;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.Display;
import org.jline.utils.InfoCmp.Capability;
import org.jline.utils.NonBlockingReader;
import shaper.cli.control.ControlClient;
import shaper.core.rule.InvalidRuleException;

/** Owns the terminal: keys in, screens out, and everything put back however the program ends. */
public final class Top {
    private static final Duration REFRESH = Duration.ofSeconds(1);

    /** Also how soon a resize is noticed. */
    private static final Duration KEY_WAIT = Duration.ofMillis(100);

    private static final Duration ESCAPE_WAIT = Duration.ofMillis(20);

    private final Terminal terminal;
    private final Attributes original;
    private final Display display;
    private final Feed feed;
    private final Choices choices = new Choices();
    private volatile boolean quit;
    private boolean restored;

    private Top(Terminal terminal, Feed feed) {
        this.terminal = terminal;
        this.feed = feed;
        original = terminal.getAttributes();
        display = new Display(terminal, true);
    }

    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again when there is no terminal.
    public static void run(ControlClient client) throws IOException {
        Console console = System.console();
        if (console == null
                || !console.isTerminal()
                || "dumb".equals(System.getenv().getOrDefault("TERM", "dumb"))) {
            throw new InvalidRuleException("top needs a terminal; in a script, use 'shaper status' or 'shaper flows'");
        }
        Feed feed = new Feed(client);
        // Before the screen is taken over, so that the lack of a daemon is an ordinary error.
        feed.fetch(new Choices(), 1);
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .provider("ffm")
                .dumb(false)
                .graphemeCluster(false)
                .build()) {
            new Top(terminal, feed).show();
        }
    }

    private void show() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::restore));
        terminal.handle(Terminal.Signal.INT, _ -> quit = true);
        terminal.enterRawMode();
        // Suspending would hand the shell a terminal in raw mode.
        Attributes raw = terminal.getAttributes();
        raw.setControlChar(Attributes.ControlChar.VSUSP, 0);
        raw.setControlChar(Attributes.ControlChar.VQUIT, 0);
        terminal.setAttributes(raw);
        terminal.puts(Capability.enter_ca_mode);
        terminal.puts(Capability.cursor_invisible);
        try {
            loop();
        } finally {
            restore();
        }
    }

    private void loop() throws IOException {
        int rows = -1;
        int columns = -1;
        boolean pressed = false;
        long dueNs = System.nanoTime();
        while (!quit) {
            Size size = terminal.getSize();
            boolean resized = size.getRows() != rows || size.getColumns() != columns;
            boolean due = System.nanoTime() - dueNs >= 0;
            rows = size.getRows();
            columns = size.getColumns();
            if (resized || due || pressed) {
                feed.refresh(choices, rows, due);
                draw(size, resized);
            }
            if (due) {
                dueNs = System.nanoTime() + REFRESH.toNanos();
            }
            pressed = readKey();
        }
    }

    private boolean readKey() throws IOException {
        NonBlockingReader keys = terminal.reader();
        int key = keys.read(KEY_WAIT.toMillis());
        if (key == Choices.ESCAPE && keys.peek(ESCAPE_WAIT.toMillis()) >= 0) {
            // An arrow or a function key, none of which has a meaning here.
            while (keys.read(ESCAPE_WAIT.toMillis()) >= 0) {}
            return false;
        }
        if (key == NonBlockingReader.EOF || (key >= 0 && !choices.press((char) key))) {
            quit = true;
        }
        return key >= 0;
    }

    private synchronized void draw(Size size, boolean resized) {
        if (restored) {
            return;
        }
        if (resized) {
            display.resize(size);
            display.clear();
        }
        display.update(new Screen(feed, choices, size.getRows(), size.getColumns()).lines(), 0);
        terminal.flush();
    }

    private synchronized void restore() {
        if (!restored) {
            restored = true;
            terminal.puts(Capability.cursor_normal);
            terminal.puts(Capability.exit_ca_mode);
            terminal.flush();
            terminal.setAttributes(original);
        }
    }
}
