package shaper.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.util.List;
import org.junit.jupiter.api.Test;
import shaper.linux.ffi.Syscall;

/** Holds the numbers in the bindings to this machine's headers, and to the BPF programs' own. */
class LayoutTest {
    @Test
    void constantsAgreeWithTheHeaders() throws Exception {
        String probe = "target/layout-probe";
        run("clang", "-Wall", "-Wextra", "-Werror", "../native/layout-probe.c", "-o", probe);
        List<String> lines = run(probe).lines().toList();
        assertThat(lines).hasSizeGreaterThan(100);

        for (String line : lines) {
            String[] words = line.split(" ", -1);
            Field field = Class.forName(words[0]).getDeclaredField(words[1]);
            field.setAccessible(true);
            long expected = Long.parseLong(words[2]);
            long actual = field.get(null) instanceof Syscall syscall ? syscall.number() : field.getLong(null);
            // An int holds an unsigned value as its bits.
            assertThat(actual).as(line).isEqualTo(field.getType() == int.class ? (int) expected : expected);
        }
    }

    private static String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
