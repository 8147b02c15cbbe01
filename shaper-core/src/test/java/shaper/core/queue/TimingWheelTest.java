package shaper.core.queue;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import shaper.core.table.Table;

class TimingWheelTest {
    private static final int MEMBERS = 30;
    private static final long TICK_NS = 16_384;
    /** A little under the wheel's span. */
    private static final long SPAN_NS = 1_000_000_000;

    private record Sleep(long sinceNs, long untilNs) {}

    @Property(tries = 100, seed = "1")
    void aSleeperWakesWithinATickOfItsTimeOrAtTheRim(@ForAll long seed) {
        Random random = new Random(seed);
        Table members = new Table(ByteBuffer::allocateDirect, 8 + Links.BYTES, MEMBERS);
        TimingWheel wheel = new TimingWheel(ByteBuffer::allocateDirect, members, 8);
        Map<Integer, Sleep> sleepers = new HashMap<>();
        long nowNs = random.nextLong(1L << 60);
        for (int step = 0; step < 1000; step++) {
            int member = 1 + random.nextInt(MEMBERS);
            assertEquals(sleepers.containsKey(member), wheel.holds(member));
            if (sleepers.remove(member) != null) {
                wheel.cancel(member);
            } else {
                long waitNs = random.nextLong(1L << random.nextInt(10, 36));
                wheel.sleep(member, nowNs, waitNs);
                sleepers.put(member, new Sleep(nowNs, nowNs + waitNs));
            }
            long earliestNs = sleepers.values().stream().map(Sleep::untilNs).reduce(TimingWheel.NEVER, Math::min);
            assertEquals(sleepers.isEmpty(), wheel.nextWakeNs() == TimingWheel.NEVER);
            assertTrue(wheel.nextWakeNs() - earliestNs < TICK_NS, "nobody oversleeps");

            nowNs += random.nextInt(3) == 0 ? random.nextLong(1L << random.nextInt(33)) : 0;
            for (int woken = wheel.wake(nowNs); woken != Table.NONE; woken = wheel.wake(nowNs)) {
                Sleep sleep = sleepers.remove(woken);
                assertTrue(nowNs >= Math.min(sleep.untilNs, sleep.sinceNs + SPAN_NS), "nobody is woken early");
            }
            assertTrue(wheel.nextWakeNs() > nowNs);
        }
    }
}
