package shaper.cli.control;

/** The orders in which a status can list rules. All but the first put the highest figure first. */
public enum RuleOrder {
    NAME,
    RATE,
    DROPS,
    DELAY,
    FLOWS
}
