package shaper.cli.control;

/** The parts of a request. All but rules cross the socket as text, and the daemon checks them all again. */
public enum Field {
    /** Of a rule. */
    NAME,
    /** An option of {@code set}, as {@code key=value}. */
    OPTION,
    /** A rule of a file, as a {@link PackedRule}. */
    RULE,
    FOR,
    FORCE,
    DRY_RUN,
    ALL,
    JSON,
    DEV,
    ADDR,
    /** The protocol, source and destination to explain. */
    TRAFFIC,
    /** How many rules or flows to report. The next two fields choose which rules. */
    TOP,
    SORT,
    /** Text that the names of reported rules contain. */
    FILTER
}
