package shaper.lab;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a finished command left. */
public record Result(String command, int status, String out, String err) {
    /** This result, if the command succeeded. */
    public Result orThrow() {
        if (status != 0) {
            throw new IllegalStateException("`%s` exited with %d:%n%s%s".formatted(command, status, out, err));
        }
        return this;
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(out);
    }
}
