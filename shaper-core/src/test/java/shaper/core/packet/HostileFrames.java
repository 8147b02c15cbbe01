package shaper.core.packet;

import static shaper.core.rule.Protocols.ICMP;
import static shaper.core.rule.Protocols.ICMPV6;
import static shaper.core.rule.Protocols.TCP;
import static shaper.core.rule.Protocols.UDP;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Where the fuzzers start: a sound frame of each kind, and seeded damage to them for the short runs. */
public final class HostileFrames {
    private static final byte[] TELLING_BYTES = {0, 1, 4, 5, 6, 17, 43, 44, 51, 58, 60, 0x45, 0x4f, -128, -1};

    private HostileFrames() {}

    public static Stream<byte[]> sound() {
        Frame overPppoe = new Frame(false, TCP, 100).tags(0x88a8, 0x8100).gso(30);
        overPppoe.pppoe = true;
        overPppoe.ecn = 2;
        Frame solicitation = new Frame(true, ICMPV6, 24);
        solicitation.icmpType = 135;
        Stream<Frame> ip = Stream.of(
                overPppoe,
                solicitation,
                new Frame(false, TCP, 3000).gso(1448),
                new Frame(true, TCP, 3000).gso(1428).extensions(0, 60),
                new Frame(true, UDP, 300).gso(100).extensions(43, 51),
                new Frame(false, UDP, 300).gso(7),
                new Frame(false, UDP, 300).ports(68, 67),
                new Frame(false, ICMP, 56),
                new Frame(false, UDP, 96).fragment(0, true),
                new Frame(false, UDP, 96).fragment(104, false),
                new Frame(true, UDP, 96).fragment(0, true),
                new Frame(true, UDP, 96).fragment(104, false));
        return Stream.concat(ip.map(Frame::bytes), Stream.of(Frame.ofType(0x0806, "00".repeat(28))));
    }

    /** An endless run of frames with a few header bytes changed, some of them cut short. */
    public static Stream<byte[]> damaged(Random random) {
        List<byte[]> sound = sound().toList();
        return Stream.generate(() -> {
            byte[] frame = sound.get(random.nextInt(sound.size())).clone();
            for (int left = random.nextInt(6); left > 0; left--) {
                frame[random.nextInt(Math.min(frame.length, 130))] = random.nextBoolean()
                        ? TELLING_BYTES[random.nextInt(TELLING_BYTES.length)]
                        : (byte) random.nextInt();
            }
            return random.nextInt(4) == 0 ? Arrays.copyOf(frame, random.nextInt(150)) : frame;
        });
    }
}
