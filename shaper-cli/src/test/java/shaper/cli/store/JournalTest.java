package shaper.cli.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shaper.cli.config.RuleLine;
import shaper.core.rule.Rule;

class JournalTest {
    private static final RuleState WEB = permanent("web dev=eth0 port=80 total=1mbit");
    private static final RuleState SSH = permanent("ssh dev=eth0 port=22 exempt=true");

    @TempDir
    Path folder;

    @Test
    void opensAStoreOfVersion1() throws IOException {
        try (InputStream fixture = getClass().getResourceAsStream("version-1.journal")) {
            Files.copy(fixture, file());
        }
        Instant deadline = Instant.parse("2030-01-02T03:04:05Z");
        Rule link = RuleLine.read("link dev=eth0 total=in=95mbit,out=18mbit");
        assertThat(reopen())
                .containsExactly(
                        permanent("guests dev=lan0 addr=10.9.0.0/24,fd00:9::/64 port=80,6881-6889 proto=tcp"
                                + " per-flow=1mbit per-host=5mbit per-host=in=500pkt/s total=out=9conn/s min=1MB/s"
                                + " priority=low burst=200ms police=true charge=wire overhead=18"),
                        new RuleState(
                                "link", RuleLine.read("link dev=eth0 total=2mbit"), new Undo(deadline, link, false)),
                        new RuleState("ssh", null, new Undo(deadline, SSH.rule(), true)));
    }

    @Test
    void aChangeThatWasNotCommittedLeavesNoTraceWhereverItWasCut() throws IOException {
        store(WEB);
        int committed = Files.readAllBytes(file()).length;
        try (Journal journal = open()) {
            journal.prepare(List.of(SSH, RuleState.absent("web")));
        }
        byte[] whole = Files.readAllBytes(file());
        assertThat(whole.length).isGreaterThan(committed);
        for (int length = committed; length <= whole.length; length++) {
            Files.write(file(), Arrays.copyOf(whole, length));
            assertThat(reopen()).containsExactly(WEB);
        }
        store(permanent("x dev=a"));
        assertThat(reopen()).containsExactly(WEB, permanent("x dev=a"));
    }

    @Test
    void anyFlippedBitOrLostEndIsReportedAndTheFileIsKept() throws IOException {
        store(WEB);
        store(SSH);
        byte[] good = Files.readAllBytes(file());
        for (int at = 0; at < good.length; at++) {
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                byte[] flipped = good.clone();
                flipped[at] = (byte) (flipped[at] ^ (1 << bit));
                assertRefused(flipped);
            }
            assertRefused(Arrays.copyOf(good, at));
        }
    }

    @Test
    void namesAnUnknownVersion() throws IOException {
        Files.writeString(file(), "shaper-store 2 whatever comes next\n");
        assertThatThrownBy(this::reopen).hasMessageContaining("other than version 1");
    }

    @Test
    void oneChangeWritesOneLineHoweverManyRulesThereAre() throws IOException {
        store(IntStream.range(0, 5000)
                .mapToObj(i -> permanent("r" + i + " dev=eth0"))
                .toArray(RuleState[]::new));
        long before = Files.size(file());
        store(WEB);
        assertThat(Files.size(file()) - before).isEqualTo(StoreFormat.line(WEB).length());
    }

    @Test
    void compactionDropsHistoryAndLaterChangesFollowIt() throws IOException {
        try (Journal journal = open()) {
            journal.prepare(IntStream.range(0, 2000).mapToObj(_ -> WEB).toList());
            journal.commit();
            journal.compact(1, List.of(WEB));
            journal.prepare(List.of(SSH));
            journal.commit();
        }
        assertThat(Files.readAllLines(file())).hasSize(3);
        assertThat(reopen()).containsExactly(WEB, SSH);
    }

    private void assertRefused(byte[] content) throws IOException {
        Files.write(file(), content);
        assertThatThrownBy(this::reopen).isInstanceOf(IOException.class).hasMessageContaining("left as it is");
        assertThat(file()).hasBinaryContent(content);
    }

    private static RuleState permanent(String line) {
        Rule rule = RuleLine.read(line);
        return new RuleState(rule.name(), rule, null);
    }

    private Path file() {
        return folder.resolve(Journal.FILE_NAME);
    }

    private Journal open() throws IOException {
        Journal journal = new Journal(folder);
        journal.load();
        return journal;
    }

    private void store(RuleState... states) throws IOException {
        try (Journal journal = open()) {
            journal.prepare(List.of(states));
            journal.commit();
        }
    }

    private List<RuleState> reopen() throws IOException {
        try (Journal journal = new Journal(folder)) {
            return List.copyOf(journal.load());
        }
    }
}
