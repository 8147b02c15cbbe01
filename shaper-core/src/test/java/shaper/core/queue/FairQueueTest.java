package shaper.core.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.BeforeTry;
import shaper.core.table.Table;

class FairQueueTest {
    private static final int MEMBERS = 40;
    private static final int OWNER = 1;
    private static final int TURN_BYTES = 1500;
    private static final int HEAD_START_BYTES = 2 * TURN_BYTES;

    private Table members;
    private FairQueue queue;

    @BeforeTry
    void makeQueue() {
        members = new Table(ByteBuffer::allocateDirect, Links.BYTES, MEMBERS);
        queue = new FairQueue(new Table(ByteBuffer::allocateDirect, FairQueue.HEADER_BYTES, 2), 0, members, 0);
    }

    @Property(tries = 100, seed = "1")
    void eachOwnersFirstMemberHasItsLowestTag(@ForAll long seed) {
        Random random = new Random(seed);
        List<Set<Integer>> queued = List.of(new HashSet<>(), new HashSet<>());
        for (int step = 0; step < 1000; step++) {
            int member = 1 + random.nextInt(MEMBERS);
            int owner = 1 + member % 2;
            Set<Integer> model = queued.get(owner - 1);
            assertEquals(model.contains(member), queue.holds(member));
            if (model.add(member)) {
                queue.join(owner, member, HEAD_START_BYTES);
            } else if (random.nextBoolean()) {
                model.remove(member);
                queue.leave(owner, member);
            } else {
                model.remove(queue.first(owner));
                queue.served(owner, random.nextInt(TURN_BYTES));
            }
            assertEquals(model.size(), queue.size(owner));
            int first = queue.first(owner);
            assertEquals(model.isEmpty(), first == Table.NONE);
            model.stream().map(this::tag).min(Long::compare).ifPresent(lowest -> assertEquals(lowest, tag(first)));
        }
    }

    @Property(tries = 30, seed = "2")
    void busyMembersGetEqualBytesWhateverTheirPacketSizes(@ForAll long seed) {
        int[] sizes = new Random(seed).ints(MEMBERS + 1, 60, TURN_BYTES).toArray();
        long[] served = new long[MEMBERS + 1];
        IntStream.rangeClosed(1, MEMBERS).forEach(member -> queue.join(OWNER, member, HEAD_START_BYTES));
        for (int turn = 0; turn < 5000; turn++) {
            int size = sizes[queue.first(OWNER)];
            served[serveAndRejoin(size)] += size;
        }
        var shares = Arrays.stream(served, 1, MEMBERS + 1).summaryStatistics();
        assertThat(shares.getMax() - shares.getMin()).isLessThanOrEqualTo(TURN_BYTES);
    }

    @Example
    void aMemberThatWasAwayGoesFirstButHasSavedUpNoMoreThanItsHeadStart() {
        queue.join(OWNER, 1, HEAD_START_BYTES);
        for (int turn = 0; turn < 1000; turn++) {
            serveAndRejoin(TURN_BYTES);
        }
        queue.join(OWNER, 2, HEAD_START_BYTES);
        int turnsInARow = 0;
        while (serveAndRejoin(TURN_BYTES) == 2) {
            turnsInARow++;
        }
        assertThat(turnsInARow).isBetween(1, 3);
    }

    @Example
    void anEndlessStreamOfNewcomersDoesNotStarveABusyMember() {
        queue.join(OWNER, 1, HEAD_START_BYTES);
        int busyTurns = 0;
        for (int turn = 0; turn < 1000; turn++) {
            if (!queue.holds(2)) {
                queue.forget(2);
                queue.join(OWNER, 2, HEAD_START_BYTES);
            }
            if (queue.first(OWNER) == 1) {
                serveAndRejoin(TURN_BYTES);
                busyTurns++;
            } else {
                queue.served(OWNER, TURN_BYTES);
            }
        }
        assertThat(busyTurns).isGreaterThan(150);
    }

    private int serveAndRejoin(int bytes) {
        int member = queue.first(OWNER);
        queue.served(OWNER, bytes);
        queue.join(OWNER, member, HEAD_START_BYTES);
        return member;
    }

    private long tag(int member) {
        return members.getLong(member, Links.TAG);
    }
}
