package shaper.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import shaper.cli.value.Text;

/**
 * The store as one file that grows by a line for each changed rule.
 *
 * <p>A change is appended and synced, and then the length in the header, which lies within one sector, is moved past it
 * and synced. So bytes beyond that length were never acknowledged and are dropped, while any fault before it, a
 * shortened file included, is damage. A damaged file is never written to.
 */
public final class Journal implements Store {
    public static final String FILE_NAME = "rules.journal";

    /** Outdated lines that are always tolerated, so that a few rules aren't rewritten at every few changes. */
    private static final int SPARE_LINES = 1000;

    private final Path folder;
    private final Path file;
    private final Closeable lock;
    private long committedBytes;
    private long committedLines;
    private long preparedBytes;
    private long preparedLines;

    public Journal(Path folder) throws IOException {
        this.folder = folder;
        file = folder.resolve(FILE_NAME);
        lock = LockFile.take(
                folder.resolve("lock"), "another daemon keeps its rules in " + folder + "; give another --state-dir");
    }

    @Override
    public Collection<RuleState> load() throws IOException {
        byte[] content;
        try {
            if (Files.notExists(file)) {
                rewrite(List.of());
            }
            content = Files.readAllBytes(file);
        } catch (IOException e) {
            throw new IOException("cannot open the stored rules in " + file + ": " + Text.reason(e), e);
        }
        String header = new String(content, 0, Math.min(content.length, StoreFormat.HEADER_BYTES), UTF_8);
        if (header.matches("(?s)" + StoreFormat.MAGIC + "(?!" + StoreFormat.VERSION + " )\\d+ .*")) {
            throw new IOException(file + " is in a format other than version " + StoreFormat.VERSION
                    + " and was left as it is; run the shaper that wrote it, and carry the rules over with export");
        }
        Map<String, RuleState> states = new LinkedHashMap<>();
        long lineNumber = 1;
        try {
            committedBytes = StoreFormat.committedBytes(header.stripTrailing());
            int bodyBytes = (int) Math.min(committedBytes, content.length) - StoreFormat.HEADER_BYTES;
            Iterator<String> lines = new String(content, StoreFormat.HEADER_BYTES, bodyBytes, UTF_8)
                    .lines()
                    .iterator();
            for (lineNumber = 2; lines.hasNext(); lineNumber++) {
                RuleState state = StoreFormat.state(lines.next());
                states.put(state.name(), state);
            }
            if (content.length < committedBytes
                    || content[(int) committedBytes - 1] != '\n'
                    || !header.endsWith("\n")) {
                throw new IllegalArgumentException("it is cut short");
            }
        } catch (RuntimeException e) {
            throw new IOException(
                    file + " is damaged at line " + lineNumber + " (" + Text.message(e) + ") and was left as it is;"
                            + " restore it from a backup, or move it aside to start with no rules",
                    e);
        }
        committedLines = lineNumber - 2;
        states.values().removeIf(RuleState::isAbsent);
        return states.values();
    }

    @Override
    public void prepare(Collection<RuleState> changed) throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            if (channel.size() < committedBytes) {
                throw new IOException("something else has shortened it");
            }
            channel.truncate(committedBytes);
            try {
                preparedLines = committedLines + append(channel.position(committedBytes), changed);
                channel.force(false);
            } catch (IOException e) {
                // Give back the space, which a full disk has better uses for.
                channel.truncate(committedBytes);
                throw e;
            }
            preparedBytes = channel.size();
        } catch (IOException e) {
            throw notStored(e);
        }
    }

    @Override
    public void commit() throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            try {
                writeHeader(channel, preparedBytes);
            } catch (IOException e) {
                // The new header may be in the page cache even so, where the next start would find it.
                writeHeader(channel, committedBytes);
                throw e;
            }
        } catch (IOException e) {
            throw notStored(e);
        }
        committedBytes = preparedBytes;
        committedLines = preparedLines;
    }

    @Override
    public void compact(int count, Iterable<RuleState> all) throws IOException {
        if (committedLines > 2L * count + SPARE_LINES) {
            // Counted as done even if it fails, so that a full disk isn't tried again at each change.
            committedLines = count;
            rewrite(all);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private void rewrite(Iterable<RuleState> all) throws IOException {
        Path next = folder.resolve(FILE_NAME + ".new");
        try (FileChannel channel =
                FileChannel.open(next, Set.of(CREATE, TRUNCATE_EXISTING, WRITE), LockFile.OWNER_ONLY)) {
            append(channel.position(StoreFormat.HEADER_BYTES), all);
            long length = channel.position();
            writeHeader(channel, length);
            Files.move(next, file, ATOMIC_MOVE);
            committedBytes = length;
        } finally {
            Files.deleteIfExists(next);
        }
        // The parent too, since the folder itself may be new.
        for (Path changed : List.of(folder, folder.resolve(".."))) {
            try (FileChannel entries = FileChannel.open(changed, READ)) {
                entries.force(true);
            }
        }
    }

    private static long append(FileChannel channel, Iterable<RuleState> states) throws IOException {
        Writer out = new BufferedWriter(Channels.newWriter(channel, UTF_8));
        long lines = 0;
        for (RuleState state : states) {
            out.write(StoreFormat.line(state));
            lines++;
        }
        out.flush();
        return lines;
    }

    private static void writeHeader(FileChannel channel, long length) throws IOException {
        ByteBuffer header = UTF_8.encode(StoreFormat.header(length));
        while (header.hasRemaining()) {
            channel.write(header, header.position());
        }
        channel.force(false);
    }

    private IOException notStored(IOException cause) {
        return new IOException(
                "nothing changed, because " + file + " cannot be written: " + Text.reason(cause)
                        + "; make room or repair it, and try again",
                cause);
    }
}
