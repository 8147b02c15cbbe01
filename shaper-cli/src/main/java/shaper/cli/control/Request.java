package shaper.cli.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import shaper.cli.value.Text;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Rule;
import shaper.core.rule.RuleLimits;

/**
 * One question or change, which is all that a connection carries.
 *
 * <pre>
 * "shp2"  verb:u8  count:i32  count x (field:u8  length:i32  UTF-8, or a packed rule)
 * </pre>
 *
 * Verbs and fields go by ordinal, so new ones are added at the end.
 */
public final class Request {
    /** For {@code apply} and {@code rm}, which may carry every rule. */
    public static final int MAX_BULK_BYTES = 64 << 20;

    public static final int MAX_BYTES = 1 << 20;

    private static final int MAX_TOP = 10_000;
    private static final int MAGIC = 0x73687032;
    private static final int MAX_VALUES = RuleLimits.MAX_RULES + 16;
    private static final int VALUE_HEADER_BYTES = 5;

    private final Verb verb;
    private final Map<Field, List<String>> fields = new EnumMap<>(Field.class);
    private final List<Rule> rules = new ArrayList<>();

    public Request(Verb verb) {
        this.verb = verb;
    }

    /** Adds a value, unless it is null. */
    public Request add(Field field, @Nullable String value) {
        if (value != null) {
            fields.computeIfAbsent(field, _ -> new ArrayList<>()).add(value);
        }
        return this;
    }

    public Request addAll(Field field, List<String> values) {
        values.forEach(value -> add(field, value));
        return this;
    }

    public Request addRules(List<Rule> more) {
        rules.addAll(more);
        return this;
    }

    public Request flag(Field field, boolean set) {
        return add(field, set ? "" : null);
    }

    public Verb verb() {
        return verb;
    }

    public boolean has(Field field) {
        return fields.containsKey(field);
    }

    public List<String> all(Field field) {
        return fields.getOrDefault(field, List.of());
    }

    public List<Rule> rules() {
        return rules;
    }

    public Optional<String> value(Field field) {
        return all(field).stream().findFirst();
    }

    /** The value of {@link Field#TOP}. */
    public static int readTop(String typed) {
        if (!typed.matches("[1-9]\\d{0,8}") || Integer.parseInt(typed) > MAX_TOP) {
            throw Text.refuse(typed, "is not a number of rows from 1 to " + MAX_TOP);
        }
        return Integer.parseInt(typed);
    }

    public void writeTo(DataOutputStream out) throws IOException {
        out.writeInt(MAGIC);
        out.writeByte(verb.ordinal());
        out.writeInt(fields.values().stream().mapToInt(List::size).sum() + rules.size());
        for (Map.Entry<Field, List<String>> field : fields.entrySet()) {
            for (String value : field.getValue()) {
                writeValue(out, field.getKey(), value.getBytes(UTF_8));
            }
        }
        for (Rule rule : rules) {
            writeValue(out, Field.RULE, PackedRule.pack(rule));
        }
        out.flush();
    }

    private static void writeValue(DataOutputStream out, Field field, byte[] value) throws IOException {
        out.writeByte(field.ordinal());
        out.writeInt(value.length);
        out.write(value);
    }

    /** Reads up to the verb, which is enough to turn down a peer that may not use it. */
    static Verb readVerb(DataInputStream in) throws IOException {
        if (in.readInt() != MAGIC) {
            throw foreign();
        }
        return constant(Verb.values(), in.readUnsignedByte());
    }

    /** Reads the rest. A size past the limit is refused as soon as it is announced. */
    static Request readFields(Verb verb, DataInputStream in) throws IOException {
        Request request = new Request(verb);
        int limitBytes = verb == Verb.APPLY || verb == Verb.RM ? MAX_BULK_BYTES : MAX_BYTES;
        long leftBytes = limitBytes;
        long count = Integer.toUnsignedLong(in.readInt());
        if (count > MAX_VALUES) {
            throw new InvalidRuleException("a request may carry " + Text.count(RuleLimits.MAX_RULES, "rule"));
        }
        Field[] known = Field.values();
        for (int i = 0; i < count; i++) {
            Field field = constant(known, in.readUnsignedByte());
            int length = in.readInt();
            leftBytes -= VALUE_HEADER_BYTES + Integer.toUnsignedLong(length);
            if (leftBytes < 0) {
                throw new InvalidRuleException(
                        "the request is over the limit of " + (limitBytes >> 20) + " MiB for " + Text.word(verb));
            }
            byte[] value = in.readNBytes(length);
            if (value.length < length) {
                throw new EOFException();
            }
            request.take(field, value);
        }
        return request;
    }

    private void take(Field field, byte[] value) throws ProtocolException {
        if (field == Field.RULE) {
            rules.add(PackedRule.unpack(
                    value, rules.isEmpty() ? "" : rules.getLast().dev()));
        } else {
            add(field, new String(value, UTF_8));
        }
    }

    static <T> T constant(T[] constants, int ordinal) throws ProtocolException {
        if (ordinal >= constants.length) {
            throw foreign();
        }
        return constants[ordinal];
    }

    static ProtocolException foreign() {
        return new ProtocolException("the command and the daemon don't speak the same protocol; restart the daemon");
    }
}
