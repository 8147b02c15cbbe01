package shaper.cli.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import shaper.cli.value.MatchText;
import shaper.core.rule.Burst;
import shaper.core.rule.Charge;
import shaper.core.rule.Direction;
import shaper.core.rule.Match;
import shaper.core.rule.PortRange;
import shaper.core.rule.Prefix;
import shaper.core.rule.Priority;
import shaper.core.rule.Rates;
import shaper.core.rule.Rule;
import shaper.core.rule.Scope;
import shaper.core.rule.Unit;

/**
 * A rule as plain numbers, in the order of its components, which is how {@code apply} sends it. Reading a large file's
 * text a second time would be half of the daemon's work. A rule's own constructors still check every value.
 */
final class PackedRule {
    private static final Scope[] SCOPES = Scope.values();
    private static final Direction[] DIRECTIONS = Direction.values();
    private static final Unit[] UNITS = Unit.values();

    /** Enough for all but the entries of the lists, and for one of those. */
    private static final int FIXED_BYTES = 512;

    private static final int ENTRY_BYTES = 18;

    private PackedRule() {}

    static byte[] pack(Rule rule) {
        Match match = rule.match();
        int entries = match.addresses().size()
                + match.ports().size()
                + match.protocols().size();
        ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + entries * ENTRY_BYTES);
        putBytes(out, rule.name().getBytes(UTF_8));
        putBytes(out, rule.dev().getBytes(UTF_8));
        out.putChar((char) match.addresses().size());
        match.addresses().forEach(block -> putBytes(out, block.address()).put((byte) block.length()));
        out.putChar((char) match.ports().size());
        match.ports().forEach(range -> out.putChar((char) range.first()).putChar((char) range.last()));
        out.putChar((char) match.protocols().size());
        match.protocols().forEach(protocol -> out.put(protocol.byteValue()));
        for (Scope scope : SCOPES) {
            putRates(out, rule.rates(scope));
        }
        Priority priority = rule.priority();
        out.put((byte) (priority == null ? -1 : priority.ordinal()))
                .put((byte) (rule.exempt() ? 1 : 0))
                .putLong(burstNumber(rule.burst()))
                .put((byte) (rule.police() ? 1 : 0))
                .put((byte) rule.charge().ordinal())
                .putChar((char) rule.overheadBytes());
        return Arrays.copyOf(out.array(), out.position());
    }

    /** A file's rules are mostly for one interface, so the last rule's is offered for this one to share. */
    static Rule unpack(byte[] packed, String lastDev) throws ProtocolException {
        ByteBuffer in = ByteBuffer.wrap(packed);
        try {
            return new Rule(
                    new String(bytes(in), UTF_8),
                    dev(new String(bytes(in), UTF_8), lastDev),
                    new Match(
                            list(in, entry -> Prefix.of(bytes(entry), unsigned(entry))),
                            list(in, entry -> new PortRange(entry.getChar(), entry.getChar())),
                            list(in, PackedRule::unsigned)),
                    rates(in),
                    rates(in),
                    rates(in),
                    rates(in),
                    priority(in.get()),
                    in.get() != 0,
                    burst(in.getLong()),
                    in.get() != 0,
                    Charge.values()[in.get()],
                    in.getChar());
        } catch (BufferUnderflowException | ArrayIndexOutOfBoundsException _) {
            throw Request.foreign();
        }
    }

    private static ByteBuffer putBytes(ByteBuffer out, byte[] bytes) {
        return out.put((byte) bytes.length).put(bytes);
    }

    private static byte[] bytes(ByteBuffer in) {
        byte[] bytes = new byte[unsigned(in)];
        in.get(bytes);
        return bytes;
    }

    private static int unsigned(ByteBuffer in) {
        return Byte.toUnsignedInt(in.get());
    }

    private static String dev(String dev, String lastDev) {
        if (dev.equals(lastDev)) {
            return lastDev;
        }
        return dev.isEmpty() ? dev : MatchText.readDev(dev);
    }

    private static <T> List<T> list(ByteBuffer in, Function<ByteBuffer, T> entry) {
        List<T> entries = new ArrayList<>();
        for (int left = in.getChar(); left > 0; left--) {
            entries.add(entry.apply(in));
        }
        return entries;
    }

    /** Each rate that is set, after its direction and unit, and then -1. */
    private static void putRates(ByteBuffer out, Rates rates) {
        for (Direction direction : DIRECTIONS) {
            for (Unit unit : UNITS) {
                long rate = rates.get(direction, unit);
                if (rate != 0) {
                    out.put((byte) direction.ordinal())
                            .put((byte) unit.ordinal())
                            .putLong(rate);
                }
            }
        }
        out.put((byte) -1);
    }

    private static Rates rates(ByteBuffer in) {
        Rates rates = Rates.NONE;
        for (int direction = in.get(); direction >= 0; direction = in.get()) {
            rates = rates.with(DIRECTIONS[direction], UNITS[in.get()], in.getLong());
        }
        return rates;
    }

    private static @Nullable Priority priority(int ordinal) {
        return ordinal < 0 ? null : Priority.values()[ordinal];
    }

    /** A size is positive, a time negative, and the default zero. */
    private static long burstNumber(@Nullable Burst burst) {
        if (burst instanceof Burst.Time time) {
            return -time.ns();
        }
        return burst instanceof Burst.Size size ? size.bytes() : 0;
    }

    private static @Nullable Burst burst(long number) {
        if (number == 0) {
            return null;
        }
        return number > 0 ? new Burst.Size(number) : new Burst.Time(-number);
    }
}
