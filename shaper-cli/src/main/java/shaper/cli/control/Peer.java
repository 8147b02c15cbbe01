package shaper.cli.control;

/** The process at the other end of a connection, as the kernel vouches for it. */
public record Peer(int uid, int pid, Access access) {
    /** The group whose members may read. */
    public static final String READERS_GROUP = "shaper";

    public enum Access {
        NONE,
        READ,
        CHANGE
    }

    /** As the log names it. */
    public String describe() {
        return "uid " + Integer.toUnsignedString(uid) + " pid " + pid;
    }
}
