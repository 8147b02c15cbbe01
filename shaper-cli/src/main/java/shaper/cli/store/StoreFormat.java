package shaper.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import shaper.cli.config.RuleLine;
import shaper.core.rule.Rule;

/**
 * The lines of the store, version 1. Each ends in a tab and the CRC-32C of what comes before that.
 *
 * <pre>
 * shaper-store 1 LENGTH                  first and of fixed width: how many bytes of the file count
 * NAME RULE                              a permanent rule; fields are parted by tabs
 * NAME RULE DEADLINE set|apply PREVIOUS  a temporary change
 * </pre>
 *
 * RULE and PREVIOUS are each a {@link RuleLine} or {@code -}. A name's last line holds. The readers here throw an
 * unchecked exception at anything else.
 */
final class StoreFormat {
    static final String MAGIC = "shaper-store ";
    static final String VERSION = "1";
    static final int HEADER_BYTES = header(0).getBytes(UTF_8).length;

    private static final String NO_RULE = "-";
    private static final String BY_APPLY = "apply";

    private StoreFormat() {}

    static String header(long committedBytes) {
        return seal(MAGIC + VERSION + String.format(Locale.ROOT, " %016d", committedBytes));
    }

    static long committedBytes(String header) {
        return Long.parseLong(unseal(header).substring((MAGIC + VERSION + " ").length()));
    }

    static String line(RuleState state) {
        String line = state.name() + "\t" + write(state.rule());
        Undo undo = state.undo();
        if (undo != null) {
            line += "\t" + undo.deadline() + "\t" + (undo.byApply() ? BY_APPLY : "set") + "\t" + write(undo.previous());
        }
        return seal(line);
    }

    static RuleState state(String line) {
        String[] fields = unseal(line).split("\t", -1);
        Undo undo = fields.length == 2
                ? null
                : new Undo(Instant.parse(fields[2]), read(fields[4]), fields[3].equals(BY_APPLY));
        Rule rule = read(fields[1]);
        return new RuleState(rule == null ? fields[0] : rule.name(), rule, undo);
    }

    private static String write(@Nullable Rule rule) {
        return rule == null ? NO_RULE : RuleLine.write(rule);
    }

    private static @Nullable Rule read(String field) {
        return field.equals(NO_RULE) ? null : RuleLine.read(field);
    }

    private static String seal(String content) {
        return content + "\t" + checksum(content) + "\n";
    }

    private static String unseal(String line) {
        String content = line.substring(0, Math.max(0, line.lastIndexOf('\t')));
        if (!seal(content).equals(line + "\n")) {
            throw new IllegalArgumentException("its checksum is wrong");
        }
        return content;
    }

    private static String checksum(String content) {
        CRC32C crc = new CRC32C();
        crc.update(content.getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
