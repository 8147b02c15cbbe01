package shaper.linux.ffi;

/** How the kernel schedules the calling thread. */
public final class Scheduling {
    private static final int PR_SET_TIMERSLACK = 29;
    private static final int PRIO_PROCESS = 0;
    private static final int TIMER_SLACK_NS = 1_000;
    private static final int NICE = -15;

    private Scheduling() {}

    /**
     * Asks for exact timers, and to run ahead of ordinary programs as the kernel's own packet work does. The second is
     * refused without CAP_SYS_NICE, which only makes the thread later on a busy machine.
     */
    public static void favourThisThread() {
        Libc.call(Syscall.PRCTL, PR_SET_TIMERSLACK, TIMER_SLACK_NS, 0);
        Libc.call(Syscall.SETPRIORITY, PRIO_PROCESS, 0, NICE);
    }
}
