package shaper.linux.ffi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SystemCallsTest {
    private static final int NOBODY = 65_534;

    @Test
    void aFailureNamesTheStepAndTheReason(@TempDir Path directory) {
        String address = directory.resolve("absent").toString();
        assertThatThrownBy(() -> UnixDatagram.send(address, "READY=1"))
                .hasMessageStartingWith("cannot send to " + address + ": ")
                .isInstanceOfSatisfying(
                        SystemCallException.class, e -> assertThat(e.errno()).isEqualTo(2));
    }

    @Test
    void sparseMemoryIsZeroedAndGivesItsPagesBackOnceClosed() {
        SparseMemory memory = new SparseMemory();
        ByteBuffer buffer = memory.allocate(1 << 30);
        int last = buffer.capacity() - Long.BYTES;
        assertThat(buffer.isDirect()).isTrue();
        assertThat(buffer.getLong(last)).isZero();
        assertThat(buffer.putLong(last, 1).getLong(last)).isOne();

        memory.close();
        assertThat(buffer.getLong(last)).isZero();
    }

    @Test
    void aWakeupIsReadyFromSignalToClear() throws IOException {
        try (Wakeup quiet = new Wakeup();
                Wakeup signalled = new Wakeup()) {
            PollSet inputs = new PollSet(quiet.fd(), signalled.fd());
            signalled.signal();
            inputs.await(Long.MAX_VALUE);
            assertThat(inputs.isReady(0)).isFalse();
            assertThat(inputs.isReady(1)).isTrue();

            signalled.clear();
            inputs.await(0);
            assertThat(inputs.isReady(1)).isFalse();
        }
    }

    @Test
    void knowsUsersAndGroups() {
        assertThat(Users.effectiveUid()).isEqualTo(new UnixSystem().getUid());
        assertThat(Users.isInGroup(NOBODY, 0, "root")).isTrue();
        assertThat(Users.isInGroup(NOBODY, NOBODY, "root")).isFalse();
        assertThat(Users.isInGroup(0, 0, "no-such-group")).isFalse();
    }
}
