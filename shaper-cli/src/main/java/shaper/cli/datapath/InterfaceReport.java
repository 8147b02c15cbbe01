package shaper.cli.datapath;

import org.jspecify.annotations.Nullable;

/**
 * An interface that rules name. The directions are null unless it is attached, and count from when it last was.
 *
 * @param reason one line on why it isn't attached; empty if it is
 */
public record InterfaceReport(
        String name,
        State state,
        String reason,
        @Nullable DirectionReport in,
        @Nullable DirectionReport out) {

    public enum State {
        ATTACHED,
        /** There is no interface of this name. */
        WAITING,
        /** It is of a kind that can't be shaped. */
        REFUSED,
        /** Attaching went wrong, and is tried again each second. */
        FAILED
    }
}
