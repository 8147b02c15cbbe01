package shaper.cli.control;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A network namespace, known by its inode. Each has at most one daemon, whose socket is named after it. */
public record Namespace(long inode) {
    private static final Path RUN_FOLDER = Path.of("/run/shaper");
    private static final Path NAMED_NAMESPACES = Path.of("/run/netns");

    /** The kernel's PROC_PID_INIT_INO. */
    private static final long FIRST_PID_NAMESPACE = 0xEFFFFFFCL;

    public static Namespace current() throws IOException {
        return new Namespace(inodeOf("/proc/self/ns/net"));
    }

    /**
     * Whether this process shares its network with the machine's init. When in doubt, it doesn't.
     *
     * <p>Process 1 is that init only in the first PID namespace. Its {@code ns/net} link is closed to a daemon with few
     * capabilities, but its {@code net} folder is open, and each namespace has inodes of its own in there.
     */
    public static boolean currentIsHost() {
        try {
            return inodeOf("/proc/self/ns/pid") == FIRST_PID_NAMESPACE
                    && inodeOf("/proc/self/net/dev") == inodeOf("/proc/1/net/dev");
        } catch (IOException _) {
            return false;
        }
    }

    public Path socket() {
        return RUN_FOLDER.resolve("net-" + inode + ".sock");
    }

    public Path lockFile() {
        return RUN_FOLDER.resolve("net-" + inode + ".lock");
    }

    /** For each daemon that answers under the run folder, how to reach it. */
    static List<String> runningDaemons() {
        List<Path> named = list(NAMED_NAMESPACES, "*");
        List<String> daemons = new ArrayList<>();
        for (Path socket : list(RUN_FOLDER, "*.sock")) {
            if (ControlClient.isListening(socket)) {
                daemons.add(named.stream()
                        .filter(namespace -> owns(namespace, socket))
                        .map(namespace -> "ip netns exec " + namespace.getFileName() + " shaper")
                        .findFirst()
                        .orElse("shaper --socket " + socket));
            }
        }
        return daemons.stream().sorted().toList();
    }

    private static boolean owns(Path namespace, Path socket) {
        try {
            return new Namespace(inodeOf(namespace.toString())).socket().equals(socket);
        } catch (IOException _) {
            return false;
        }
    }

    private static List<Path> list(Path folder, String glob) {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            entries.forEach(files::add);
        } catch (IOException _) {
            // A missing or closed folder has nothing to suggest.
        }
        return files;
    }

    private static long inodeOf(String path) throws IOException {
        return (Long) Files.getAttribute(Path.of(path), "unix:ino");
    }
}
