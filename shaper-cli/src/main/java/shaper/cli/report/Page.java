package shaper.cli.report;

import java.io.PrintWriter;
import java.util.Locale;
import org.apache.commons.text.WordUtils;
import shaper.cli.value.Text;

/** Text for a terminal of 80 columns. Every line is made printable on its way out. */
record Page(PrintWriter out) {
    static final int COLUMNS = 80;

    private static final String HANGING_INDENT = "    ";

    void line(String text) {
        out.println(Text.printable(text).stripTrailing());
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
    void row(String format, Object... cells) {
        line(String.format(Locale.ROOT, format, cells));
    }

    /** A line that is broken to fit, with its continuations indented further. */
    void paragraph(String indent, String text) {
        String hanging = indent + HANGING_INDENT;
        String printable = Text.printable(text);
        out.println(indent
                + (indent.length() + printable.length() <= COLUMNS
                        ? printable
                        : WordUtils.wrap(printable, COLUMNS - hanging.length(), "\n" + hanging, true)));
    }
}
