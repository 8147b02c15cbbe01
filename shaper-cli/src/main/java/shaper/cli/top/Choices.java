package shaper.cli.top;

import shaper.cli.control.RuleOrder;
import shaper.core.rule.RuleLimits;

/** What the keys have chosen. */
final class Choices {
    static final char ESCAPE = 0x1b;

    private static final char DELETE = 0x7f;

    private RuleOrder order = RuleOrder.RATE;
    private String filter = "";
    private boolean typing;

    RuleOrder order() {
        return order;
    }

    /** Text that the names of the rules shown contain. */
    String filter() {
        return filter;
    }

    boolean isTyping() {
        return typing;
    }

    /** Returns false for the key that quits. */
    boolean press(char key) {
        if (key == ESCAPE) {
            filter = "";
            typing = false;
        } else if (typing) {
            type(key);
        } else if (key == '/') {
            typing = true;
        } else if (key == 's') {
            RuleOrder[] orders = RuleOrder.values();
            order = orders[(order.ordinal() + 1) % orders.length];
        } else {
            return key != 'q';
        }
        return true;
    }

    private void type(char key) {
        if (key == '\r' || key == '\n') {
            typing = false;
        } else if (key == DELETE || key == '\b') {
            filter = filter.substring(0, Math.max(0, filter.length() - 1));
        } else if (key > ' ' && key < DELETE && filter.length() < RuleLimits.MAX_NAME_LENGTH) {
            filter += key;
        }
    }
}
