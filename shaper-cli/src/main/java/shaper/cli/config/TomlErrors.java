package shaper.cli.config;

import java.util.List;
import org.tomlj.Toml;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseOptions;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import shaper.cli.value.Text;
import shaper.core.rule.InvalidRuleException;

/**
 * Gives a file's errors their lines. Jackson, which reads the file, keeps no positions. tomlj keeps them and explains
 * syntax well, but takes seven times as long, so it sees only a file that is being refused.
 */
record TomlErrors(String fileName, String text) {
    InvalidRuleException whole(String message) {
        return new InvalidRuleException(fileName + " " + message);
    }

    /** A fault in the key or table at this path. */
    InvalidRuleException at(List<String> path, String message) {
        TomlPosition position = parse().inputPositionOf(path);
        return new InvalidRuleException(
                fileName + (position == null ? "" : " line " + position.line()) + ": " + message);
    }

    InvalidRuleException syntax(String complaint) {
        List<TomlParseError> errors = parse().errors();
        if (errors.isEmpty()) {
            return whole("is not TOML 1.0: " + complaint);
        }
        TomlParseError error = errors.getFirst();
        int number = error.position().line();
        String line = text.lines().skip(number - 1L).findFirst().orElse("").strip();
        String cure = Text.message(error).contains("previously defined")
                ? "keep one of the two"
                : "write [rule.NAME] or key = \"value\", in straight quotes";
        return new InvalidRuleException(
                fileName + " line " + number + ": " + Text.message(error) + ", in " + Text.quote(line) + "; " + cure);
    }

    private TomlParseResult parse() {
        return Toml.parse(text, TomlParseOptions.sourceless());
    }
}
