package shaper.cli.value;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import shaper.core.rule.InvalidRuleException;

/** Wording that all messages share, and the guard that keeps input from acting on a terminal or a log. */
public final class Text {
    /** Clears an option. */
    public static final String NONE = "none";

    private static final int MAX_QUOTED_LENGTH = 60;

    /** A report on many rules asks for the same few a million times. */
    private static final Map<Enum<?>, String> WORDS = new ConcurrentHashMap<>();

    private Text() {}

    /** Makes ordinary the no-break spaces that come with pasted text. */
    public static String plainSpaces(String typed) {
        return typed.replace('\u00a0', ' ').replace('\u202f', ' ');
    }

    public static String trim(String typed) {
        return plainSpaces(typed).strip();
    }

    /** One line, with control and invisible characters spelled out. */
    public static String printable(String text) {
        StringBuilder line = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    line.append(String.format("\\u%04x", c));
                default -> line.appendCodePoint(c);
            }
        });
        return line.toString();
    }

    /** Input as an error repeats it: quoted, printable and short. */
    public static String quote(String typed) {
        boolean cut = typed.length() > MAX_QUOTED_LENGTH;
        return "'" + printable(cut ? typed.substring(0, MAX_QUOTED_LENGTH) + "..." : typed) + "'";
    }

    /** The refusal of a value: the value, then why. */
    public static InvalidRuleException refuse(String typed, String why) {
        return new InvalidRuleException(quote(typed) + " " + why);
    }

    /** A constant as users type it. */
    public static String word(Enum<?> constant) {
        return WORDS.computeIfAbsent(
                constant, key -> key.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    /** The constant that was typed, in any case. */
    public static <E extends Enum<E>> E choice(String typed, List<E> constants) {
        for (E constant : constants) {
            if (word(constant).equalsIgnoreCase(typed)) {
                return constant;
            }
        }
        throw refuse(
                typed,
                "is not one of "
                        + String.join(", ", constants.stream().map(Text::word).toList()));
    }

    /** "1 rule" or "2,000 rules". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** The first few of a list, and how many are left out. */
    public static String some(List<String> items, int shown) {
        return items.size() <= shown
                ? String.join(", ", items)
                : String.join(", ", items.subList(0, shown)) + " and " + (items.size() - shown) + " more";
    }

    /** Why a file operation failed. The JDK gives the commonest reasons only as a type. */
    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or directory";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "a file is in the way";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> message(failure);
        };
    }

    public static String message(Throwable failure) {
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
