package shaper.cli.daemon;

import shaper.cli.value.Text;

/** The daemon's log: standard error, a line for each event. The service manager adds the time. */
final class Log {
    private Log() {}

    static void line(String event) {
        System.err.println("shaper: " + Text.printable(event));
    }

    /** A fault in the program. Unlike a user's error, it comes with the trace that a report of it needs. */
    static void fault(String what, Throwable cause) {
        line(what + ": " + cause);
        for (StackTraceElement frame : cause.getStackTrace()) {
            line("    at " + frame);
        }
    }
}
