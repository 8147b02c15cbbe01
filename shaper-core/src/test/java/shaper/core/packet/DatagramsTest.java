package shaper.core.packet;

import static org.assertj.core.api.Assertions.assertThat;
import static shaper.core.rule.Protocols.UDP;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatagramsTest {
    private final Datagrams datagrams = new Datagrams(ByteBuffer::allocateDirect, 1);
    private final FlowKey key = new FlowKey();
    private long nowNs = 1;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void laterFragmentsJoinTheFirstOnesFlow(boolean ipv6) {
        track(first(ipv6));
        assertThat(track(later(ipv6)).followsFirstFragment()).isTrue();
        assertThat(Frame.fields(key)).isEqualTo(Frame.fields(first(ipv6).key()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFirstFragmentThatComesLastPaysForTheOthersOnce(boolean ipv6) {
        long earlyBytes = track(later(ipv6)).frameBytes(1) + track(later(ipv6)).frameBytes(1);
        assertThat(key.hasPorts()).isFalse();
        assertThat(track(first(ipv6)).earlyFragmentBytes()).isEqualTo(earlyBytes);
        assertThat(track(first(ipv6)).earlyFragmentBytes()).isZero();
    }

    @Test
    void aDroppedFragmentDoomsItsOwnDatagramUntilTheIdIsUsedAgain() {
        Frame otherFirst = first(false);
        otherFirst.id++;
        Packet other = track(otherFirst);
        Packet waiting = track(first(false));

        datagrams.doom(track(later(false)));

        assertThat(datagrams.isDoomed(waiting)).isTrue();
        assertThat(datagrams.isDoomed(track(later(false)))).isTrue();
        assertThat(datagrams.isDoomed(other)).isFalse();
        assertThat(datagrams.isDoomed(track(first(false)))).isFalse();
    }

    @Test
    void aDatagramIsForgottenAfterHalfAMinute() {
        datagrams.doom(track(first(false)));
        nowNs += 31_000_000_000L;
        assertThat(datagrams.isDoomed(track(later(false)))).isFalse();
        assertThat(key.hasPorts()).isFalse();
    }

    @Test
    void aFragmentNeverJoinsADatagramOfTheOtherFamily() {
        Frame lookAlike = first(true);
        lookAlike.id |= UDP << 16;
        track(lookAlike);
        track(later(false));
        assertThat(key.isIpv6()).isFalse();
    }

    private static Frame first(boolean ipv6) {
        return new Frame(ipv6, UDP, 992).fragment(0, true);
    }

    private static Frame later(boolean ipv6) {
        return new Frame(ipv6, UDP, 1000).fragment(1000, true);
    }

    private Packet track(Frame fragment) {
        Packet packet = Frame.parse(fragment.bytes(), key);
        datagrams.track(packet, key, nowNs);
        return packet;
    }
}
