package shaper.cli.top;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import shaper.cli.control.ControlClient;
import shaper.cli.control.Field;
import shaper.cli.control.Request;
import shaper.cli.control.Verb;
import shaper.cli.value.Text;
import shaper.core.rule.Direction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** What the daemon last said, as the JSON of {@code status} and {@code flows}, and the rates that came before. */
final class Feed {
    private static final int HISTORY_SECONDS = 300;

    /** A filter or an order other than by rate picks from this many of the busiest flows. */
    private static final int FLOWS_FETCHED = 500;

    private final ControlClient client;
    private Map<String, List<Long>> histories = new HashMap<>();
    private JsonNode status = MissingNode.getInstance();
    private List<JsonNode> flows = List.of();
    private String trouble = "";

    Feed(ControlClient client) {
        this.client = client;
    }

    JsonNode status() {
        return status;
    }

    List<JsonNode> flows() {
        return flows;
    }

    /** Why the figures are old, or nothing. */
    String trouble() {
        return trouble;
    }

    /** Bytes a second, oldest first, for as long as the rule has been in view. */
    List<Long> history(JsonNode rule, Direction direction) {
        return histories.getOrDefault(key(rule, direction), List.of());
    }

    /** Outlasts a restart of the daemon. The graphs move on only with a {@code tick}, so their scale is time. */
    void refresh(Choices choices, int rows, boolean tick) {
        try {
            fetch(choices, rows);
            trouble = "";
            if (tick) {
                remember();
            }
        } catch (IOException e) {
            trouble = Text.message(e);
        }
    }

    void fetch(Choices choices, int rows) throws IOException {
        status = ask(new Request(Verb.STATUS)
                .add(Field.SORT, Text.word(choices.order()))
                .add(Field.FILTER, choices.filter())
                .add(Field.TOP, Integer.toString(Math.clamp(rows, 1, FLOWS_FETCHED))));
        JsonNode rules = status.path("rules");
        String onlyRule = rules.size() == 1 ? rules.path(0).path("name").asString() : null;
        flows = ask(new Request(Verb.FLOWS).add(Field.NAME, onlyRule).add(Field.TOP, Integer.toString(FLOWS_FETCHED)))
                .path("flows")
                .valueStream()
                .filter(flow -> rulesOf(flow).contains(choices.filter()))
                .sorted(flowOrder(choices))
                .toList();
    }

    static String rulesOf(JsonNode flow) {
        return String.join(
                ",", flow.path("rules").valueStream().map(JsonNode::asString).toList());
    }

    private static Comparator<JsonNode> flowOrder(Choices choices) {
        return switch (choices.order()) {
            case NAME -> Comparator.comparing(Feed::rulesOf);
            case RATE, FLOWS -> highest("bytes_per_second");
            case DROPS -> highest("dropped");
            case DELAY -> highest("queue_delay_ns");
        };
    }

    private static Comparator<JsonNode> highest(String figure) {
        return Comparator.comparingLong(flow -> -flow.path(figure).asLong());
    }

    private JsonNode ask(Request request) throws IOException {
        return JsonMapper.shared()
                .readTree(client.call(request.flag(Field.JSON, true)).output());
    }

    private void remember() {
        Map<String, List<Long>> next = new HashMap<>();
        for (JsonNode rule : status.path("rules")) {
            for (Direction direction : Direction.values()) {
                List<Long> history = new ArrayList<>(history(rule, direction));
                history.add(
                        rule.path(Text.word(direction)).path("bytes_per_second").asLong());
                if (history.size() > HISTORY_SECONDS) {
                    history.removeFirst();
                }
                next.put(key(rule, direction), history);
            }
        }
        histories = next;
    }

    private static String key(JsonNode rule, Direction direction) {
        return rule.path("name").asString() + " " + direction;
    }
}
