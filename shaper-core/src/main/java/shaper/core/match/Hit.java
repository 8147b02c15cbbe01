package shaper.core.match;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import shaper.core.rule.PortRange;
import shaper.core.rule.Rule;

/** A rule that matched a flow, and how closely. It is valid until its classifier's next call. */
public final class Hit<T> {
    /** The prefix length of a rule that names no address. */
    public static final int ANY_ADDRESS = -1;

    /** The port width of a rule that names no port. */
    public static final int ANY_PORT = PortRange.MAX_PORT + 2;

    private RuleIndex.@Nullable Entry<T> entry;
    private int prefixLength;
    private int portWidth;
    private boolean atNearEnd;
    private boolean atFarEnd;

    Hit() {}

    void reset(RuleIndex.Entry<T> found) {
        entry = found;
        prefixLength = ANY_ADDRESS;
        portWidth = ANY_PORT;
        atNearEnd = false;
        atFarEnd = false;
    }

    /** Takes in one more way in which the rule matched. */
    void add(int length, int width, boolean farEnd) {
        prefixLength = Math.max(prefixLength, length);
        portWidth = Math.min(portWidth, width);
        atFarEnd |= farEnd;
        atNearEnd |= !farEnd;
    }

    public Rule rule() {
        return requireNonNull(entry).rule();
    }

    public T attachment() {
        return requireNonNull(entry).attachment();
    }

    /** The longest of the rule's prefixes that matched. */
    public int prefixLength() {
        return prefixLength;
    }

    /** How many ports the narrowest of the rule's ranges that matched holds. */
    public int portWidth() {
        return portWidth;
    }

    public boolean namesProtocol() {
        return !rule().match().protocols().isEmpty();
    }

    /** Whether this rule's host is the end beyond the interface: always, unless its addresses matched only the other. */
    boolean hostIsFar() {
        return atFarEnd || !atNearEnd;
    }

    boolean isMoreSpecificThan(Hit<T> other) {
        if (prefixLength != other.prefixLength) {
            return prefixLength > other.prefixLength;
        }
        if (portWidth != other.portWidth) {
            return portWidth < other.portWidth;
        }
        if (namesProtocol() != other.namesProtocol()) {
            return namesProtocol();
        }
        return rule().name().compareTo(other.rule().name()) < 0;
    }
}
