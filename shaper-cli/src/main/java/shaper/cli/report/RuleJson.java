package shaper.cli.report;

import java.util.List;
import java.util.Locale;
import shaper.cli.config.RuleOption;
import shaper.cli.store.RuleState;
import shaper.cli.store.Undo;
import shaper.core.rule.Direction;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;
import tools.jackson.core.JsonGenerator;

/** The properties that describe a rule, wherever JSON has one. */
final class RuleJson {
    private RuleJson() {}

    /** Options are as in the rules file, but lists and rates are always arrays of strings. */
    static void write(JsonGenerator json, RuleState state, Rule rule) {
        json.writeStringProperty("name", rule.name());
        json.writeStringProperty("dev", rule.dev());
        Json.object(json, "options", () -> {
            for (RuleOption option : RuleOption.values()) {
                List<String> values = option == RuleOption.DEV ? List.of() : option.write(rule);
                if (!values.isEmpty()) {
                    switch (option.kind()) {
                        case FLAG -> json.writeBooleanProperty(option.key(), true);
                        case SINGLE -> json.writeStringProperty(option.key(), values.getFirst());
                        case LIST, RATES -> Json.strings(json, option.key(), values);
                    }
                }
            }
        });
        Undo undo = state.undo();
        if (undo != null) {
            json.writeStringProperty("until", undo.deadline().toString());
        }
    }

    static void limits(JsonGenerator json, Rule rule, Direction direction) {
        Json.object(json, "limits", () -> {
            for (Scope scope : Scope.values()) {
                for (Unit unit : Unit.values()) {
                    long rate = rule.rates(scope).get(direction, unit);
                    if (rate != 0) {
                        json.writeNumberProperty(key(scope) + "_" + perSecond(unit), rate);
                    }
                }
            }
        });
    }

    static String perSecond(Unit unit) {
        return key(unit) + "_per_second";
    }

    static String key(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
