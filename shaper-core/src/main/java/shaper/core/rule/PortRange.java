package shaper.core.rule;

/** TCP or UDP ports, both ends included. */
public record PortRange(int first, int last) {
    public static final int MAX_PORT = 65_535;

    public PortRange {
        if (first < 0 || last < 0 || first > MAX_PORT || last > MAX_PORT) {
            throw new InvalidRuleException("a port must be from 0 to " + MAX_PORT);
        }
        if (first > last) {
            throw new InvalidRuleException(
                    "port range " + first + "-" + last + " runs backwards; write " + last + "-" + first);
        }
    }

    public int width() {
        return last - first + 1;
    }

    public boolean contains(int port) {
        return first <= port && port <= last;
    }

    public boolean contains(PortRange other) {
        return first <= other.first && other.last <= last;
    }
}
