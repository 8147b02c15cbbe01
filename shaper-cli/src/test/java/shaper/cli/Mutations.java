package shaper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeds for a fuzz test: good inputs, and the same damaged versions of them in every run. */
public final class Mutations {
    private static final int COUNT = 300;
    private static final long SEED = 20_240_601;

    private Mutations() {}

    public static Stream<byte[]> ofText(String... samples) {
        return of(Stream.of(samples).map(sample -> sample.getBytes(UTF_8)).toList());
    }

    public static Stream<byte[]> of(List<byte[]> samples) {
        Random random = new Random(SEED);
        return Stream.concat(
                samples.stream(),
                Stream.generate(() -> mutate(samples.get(random.nextInt(samples.size())), random))
                        .limit(COUNT));
    }

    /** Replaces a few bytes with a random one, with a piece from elsewhere, or with nothing. */
    private static byte[] mutate(byte[] sample, Random random) {
        int start = random.nextInt(sample.length);
        int end = Math.min(sample.length, start + random.nextInt(3));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(sample, 0, start);
        if (random.nextInt(3) == 0) {
            out.write(random.nextInt(256));
        } else {
            int from = random.nextInt(sample.length);
            out.write(sample, from, Math.min(sample.length - from, random.nextInt(4)));
        }
        out.write(sample, end, sample.length - end);
        return out.toByteArray();
    }
}
