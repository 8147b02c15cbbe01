package shaper.cli.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import shaper.cli.value.Text;

/** A claim that one daemon holds at a time, and that ends with its process. */
public final class LockFile {
    /** Nobody else may open the file, or they could hold the lock and keep the daemon from starting. */
    static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    private LockFile() {}

    /** Takes the lock, making its folder if need be, or fails with {@code whenHeld}. */
    public static Closeable take(Path file, String whenHeld) throws IOException {
        Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
        FileChannel channel;
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
            channel = FileChannel.open(file, Set.of(CREATE, WRITE), OWNER_ONLY);
        } catch (IOException e) {
            throw new IOException(
                    "cannot write in " + folder + ": " + Text.reason(e)
                            + "; run the daemon as root, or give its user that folder",
                    e);
        }
        if (channel.tryLock() == null) {
            channel.close();
            throw new IOException(whenHeld);
        }
        return channel;
    }
}
