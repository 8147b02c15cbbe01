package shaper.core.rule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MatchTest {
    private static final Prefix TEN_SLASH_8 = Prefix.of(new byte[] {10, 0, 0, 0}, 8);
    private static final Prefix TEN_SLASH_24 = Prefix.of(new byte[] {10, 0, 0, 0}, 24);

    @Test
    void aMatchThatCoversAnotherFitsEveryFlowThatTheOtherDoes() {
        RandomMatches world = new RandomMatches(new Random(1));
        List<Match> matches = Stream.generate(world::match).limit(200).toList();
        List<RandomMatches.Flow> flows = Stream.generate(world::flow).limit(100).toList();
        int checked = 0;
        for (Match inner : matches) {
            assertThat(inner.covers(inner)).isTrue();
            List<RandomMatches.Flow> fitting =
                    flows.stream().filter(flow -> flow.fits(inner)).toList();
            for (Match outer : matches) {
                if (!outer.isAll() && !outer.equals(inner) && outer.covers(inner)) {
                    assertThat(fitting).as("%s over %s", outer, inner).allMatch(flow -> flow.fits(outer));
                    checked += fitting.size();
                }
            }
        }
        assertThat(checked).isGreaterThan(1000);
    }

    @Test
    void widerListsCoverNarrowerOnes() {
        Match web = new Match(List.of(TEN_SLASH_24), List.of(new PortRange(80, 80)), List.of());
        Match bothFamilies = addresses(Prefix.of(new byte[4], 0), Prefix.of(new byte[16], 0));
        Match tcpAndUdp = new Match(List.of(), List.of(), List.of(Protocols.TCP, Protocols.UDP));

        assertThat(List.of(Match.ALL, addresses(TEN_SLASH_8), bothFamilies, tcpAndUdp))
                .allMatch(wider -> wider.covers(web) && !web.covers(wider));
        assertThat(bothFamilies.covers(tcpAndUdp)).isTrue();
        assertThat(addresses(Prefix.of(new byte[4], 0)).covers(tcpAndUdp)).isFalse();
    }

    @Test
    void hostBitsAndRepeatedEntriesAreDropped() {
        assertThat(addresses(TEN_SLASH_8, Prefix.of(new byte[] {10, 1, 2, 3}, 8)))
                .isEqualTo(addresses(TEN_SLASH_8));
    }

    private static Match addresses(Prefix... blocks) {
        return new Match(List.of(blocks), List.of(), List.of());
    }
}
