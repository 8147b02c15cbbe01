package shaper.cli.control;

/** What a client may ask of the daemon. */
public enum Verb {
    SET,
    RM,
    APPLY,
    STATUS,
    FLOWS,
    EXPLAIN,
    EXPORT;

    public boolean changesRules() {
        return this == SET || this == RM || this == APPLY;
    }
}
