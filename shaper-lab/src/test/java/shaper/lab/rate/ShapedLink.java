package shaper.lab.rate;

import static org.assertj.core.api.Assertions.withinPercentage;

import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.BeforeEach;
import shaper.lab.Host;
import shaper.lab.Iperf;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.WithLab;

/** Gives each test a fresh link, with a daemon and no rules on its near end, and more hosts at its far end. */
@WithLab
public abstract class ShapedLink {
    protected static final double MBIT = 1e6;
    /** Generous, for busy machines. The demo and the benchmark show the tight figures. */
    protected static final Percentage MARGIN = withinPercentage(10);

    protected static final String ALICE = "192.0.2.10";
    protected static final String BOB = "192.0.2.11";
    protected static final String CAROL = "192.0.2.12";

    protected Pair link;
    protected Host near;
    protected Job daemon;

    @BeforeEach
    void startDaemon(Lab lab) {
        link = lab.pair();
        near = link.near();
        link.far().address(Pair.DEV, ALICE + "/24", BOB + "/24", CAROL + "/24");
        daemon = near.startDaemon(daemonArguments());
    }

    String[] daemonArguments() {
        return new String[] {Pair.DEV};
    }

    Iperf iperfTo(String address) {
        return near.iperf(link.far(), address);
    }

    protected long counter(String rule, String direction, String name) {
        return near.rule(rule).required(direction).required(name).asLong();
    }
}
