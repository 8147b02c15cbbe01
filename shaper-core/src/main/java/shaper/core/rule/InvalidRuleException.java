package shaper.core.rule;

/** A rule, or a value in one, that can't be accepted. The message is written for the user. */
public final class InvalidRuleException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public InvalidRuleException(String message) {
        super(message);
    }
}
