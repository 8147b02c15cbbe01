package shaper.linux.ffi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Users and groups, as the system's name service knows them. */
public final class Users {
    private static final CFunction GETGRNAM = CFunction.libc("getgrnam");
    private static final CFunction GETPWUID = CFunction.libc("getpwuid");
    private static final CFunction GETGROUPLIST = CFunction.libc("getgrouplist");

    /** Of gr_gid in struct group. */
    static final int GROUP_ID_OFFSET = 16;
    /** The kernel's NGROUPS_MAX. */
    private static final int MAX_GROUPS = 65_536;

    private Users() {}

    public static int effectiveUid() {
        return (int) Libc.call(Syscall.GETEUID, 0, 0, 0);
    }

    /**
     * Whether a process with these ids belongs to the group: as its own group, or as one of its user's. False if there
     * is no such group. Synchronized because libc returns its entries in static memory.
     */
    public static synchronized boolean isInGroup(int uid, int gid, String groupName) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment group =
                    CFunction.target(GETGRNAM.call(arena.allocateFrom(groupName).address()));
            if (group.address() == 0) {
                return false;
            }
            int wanted = group.get(JAVA_INT, GROUP_ID_OFFSET);
            if (wanted == gid) {
                return true;
            }
            MemorySegment user = CFunction.target(GETPWUID.call(uid));
            if (user.address() == 0) {
                return false;
            }
            MemorySegment groups = arena.allocate(JAVA_INT, MAX_GROUPS);
            MemorySegment capacity = arena.allocateFrom(JAVA_INT, MAX_GROUPS);
            int count = (int) GETGROUPLIST.call(user.get(JAVA_LONG, 0), gid, groups.address(), capacity.address());
            return Arrays.stream(groups.toArray(JAVA_INT), 0, Math.max(count, 0))
                    .anyMatch(id -> id == wanted);
        }
    }
}
