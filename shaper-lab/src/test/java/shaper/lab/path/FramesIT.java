package shaper.lab.path;

import static org.assertj.core.api.Assertions.assertThat;
import static shaper.lab.path.Frames.frame;
import static shaper.lab.path.Frames.ipv4;
import static shaper.lab.path.Frames.ipv6;
import static shaper.lab.path.Frames.udp;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import shaper.lab.Host;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Wait;
import shaper.lab.WithLab;
import shaper.lab.path.Frames.Capture;

/** Tagged, wrapped and broken frames cross a shaped bridge port, in and out. They are limited, and arrive unchanged. */
@WithLab
@Tag("attach")
class FramesIT {
    private static final int COPIES = 60;
    /** The burst is 20 frames, and the rate adds none while a test runs. */
    private static final String POLICE = " --police --burst " + 20 * Frames.BYTES + " --force";

    private static final String LIMITED = "198.51.100.";
    private static final String FREE = "203.0.113.9";

    private Lab lab;
    private Host middle;
    private List<Host> senders;
    private List<Capture> captures;
    private int markers;

    @BeforeEach
    void bridgeTwoHosts(Lab lab) {
        this.lab = lab;
        Host left = lab.host("left");
        Host right = lab.host("right");
        middle = lab.host("middle");
        // Otherwise the bridge would itself drop the frames whose IP headers are not perfect.
        middle.sh("sysctl -e -w net.bridge.bridge-nf-call-iptables=0 net.bridge.bridge-nf-call-ip6tables=0");
        lab.connect(left, Pair.DEV, middle, "left");
        lab.connect(right, Pair.DEV, middle, "right");
        middle.bridge("br0", "left", "right");
        middle.startDaemon("left");
        senders = List.of(left, right);
        captures = List.of(new Capture(lab, right), new Capture(lab, left));
    }

    @Test
    void aRuleOnTheInnerAddressReachesUnderTagsAndPppoe() throws IOException {
        middle.shaper("set inner --addr " + LIMITED + "128/25 --per-flow 10" + POLICE);
        String pppoe = "8864 1100 0001 0192 0021";
        List<String> wrappings = List.of(
                "8100 a064 0800",
                "88a8 00c8 8100 0064 0800",
                pppoe,
                "8100 0064" + pppoe,
                "8100 0001".repeat(6) + "0800");
        int host = 128;
        for (String wrapping : wrappings) {
            Function<String, byte[]> to = address -> frame(wrapping + ipv4(address) + udp(9));
            assertThat(passed(to.apply(LIMITED + host++))).as(wrapping).allMatch(FramesIT::isTheBurst);
            assertThat(passed(to.apply(FREE))).as(wrapping).containsOnly((long) COPIES);
        }
    }

    @Test
    void aPortRuleReachesPastIpv6ExtensionHeadersAndIpv4Options() throws IOException {
        middle.shaper("set port --port 5201 --per-flow 10" + POLICE);
        String padding = "00 0104 00000000";
        List<String> headers = List.of(
                "86dd" + ipv6(17, "2001:db8:1::2"),
                "86dd" + ipv6(60, "2001:db8:1::3") + "11" + padding,
                "86dd" + ipv6(0, "2001:db8:1::4") + "3c" + padding + "11" + padding,
                "0800" + ipv4(FREE).replaceFirst("45", "46") + "01010101");
        for (String header : headers) {
            assertThat(passed(frame(header + udp(5201)))).as(header).allMatch(FramesIT::isTheBurst);
            assertThat(passed(frame(header + udp(5202)))).as(header).containsOnly((long) COPIES);
        }
    }

    @Test
    void malformedFramesCannotDodgeARuleThatMatchesEverything() throws IOException {
        middle.shaper("set all --per-flow 10" + POLICE);
        List<String> malformed = List.of(
                "0800" + ipv4(LIMITED + 2).replaceFirst("45", "41"),
                "0800" + ipv4(LIMITED + 3).replaceFirst("0190", "ffff"),
                "0800" + ipv4(LIMITED + 4).replaceFirst("45", "9f"),
                "86dd" + ipv6(60, "2001:db8:1::2") + "3cff",
                "88b5");
        for (String header : malformed) {
            assertThat(passed(frame(header))).as(header).allMatch(FramesIT::isTheBurst);
        }
    }

    /** A bucket may pass one full-sized frame more than its burst. */
    private static boolean isTheBurst(long frames) {
        return frames >= 20 && frames <= 24;
    }

    /** How many copies arrived unchanged, inbound and outbound. */
    private List<Long> passed(byte[] frame) throws IOException {
        // The frame that follows is a new flow, and so passes. Nothing is queued, so it arrives last.
        byte[] marker = frame("0800" + ipv4(LIMITED + 255) + "%04x".formatted(++markers) + "1451 0100 0000");
        for (int way = 0; way < 2; way++) {
            Capture capture = captures.get(way);
            Frames.send(lab, senders.get(way), frame, COPIES);
            Frames.send(lab, senders.get(way), marker, 1);
            Wait.until("the last frame arrives", () -> capture.copiesOf(marker) == 1);
        }
        return captures.stream().map(capture -> capture.copiesOf(frame)).toList();
    }
}
