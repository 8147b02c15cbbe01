package shaper.cli.daemon;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import shaper.core.rule.Rule;

class TemporaryChangeTest extends Rig {
    @Test
    void furtherEditsKeepTheDeadlineAndTheStateToReturnTo() {
        ok("set a --total 1mbit");
        Rule original = network.inForce.get("a");
        String exported = ok("export").out();
        assertThat(ok("set a --total 2mbit --for 60s").out()).contains("changes back in 1min");
        ok("set b --total 2mbit --for 60s");
        pass(ofSeconds(50));
        assertThat(ok("set a --total 3mbit").out()).contains("changes back in 10s");
        assertThat(ok("export").out()).isEqualTo(exported);
        pass(ofSeconds(9));
        assertThat(network.inForce).containsOnlyKeys("a", "b");
        pass(ofSeconds(1));
        assertThat(network.inForce).isEqualTo(Map.of("a", original));
        assertThat(log).contains("time is up: removed b");
    }

    @Test
    void aNewTimeMovesTheDeadlineAndNoneDropsIt() {
        ok("set a --total 1mbit --for 10s");
        ok("set b --total 1mbit --for 10s");
        ok("set a --for 1min");
        assertThat(ok("set b --for none").out()).startsWith("changed");
        pass(ofSeconds(59));
        assertThat(network.inForce).containsOnlyKeys("a", "b");
        pass(ofSeconds(1));
        assertThat(network.inForce).containsOnlyKeys("b");
    }

    @Test
    void holdsAcrossARestart() throws IOException {
        ok("set short --total 1mbit --for 10s");
        ok("set long --total 1mbit --for 60s");
        restartAfter(ofSeconds(30));
        assertThat(network.inForce).containsOnlyKeys("long");
        pass(ofSeconds(30));
        assertThat(network.inForce).isEmpty();
        restartAfter(ofSeconds(-45));
        assertThat(network.inForce).isEmpty();
    }

    @Test
    void aFileOnTrialIsUndoneWholeAlongWithTheFilesAfterIt() throws IOException {
        ok("set a --total 1mbit");
        ok("set b --total 1mbit");
        Map<String, Rule> original = Map.copyOf(network.inForce);
        ok("apply --for 60s " + file("dev = 'eth0'\nrule.b.total = '1mbit'\nrule.c.total = '2mbit'"));
        assertThat(ok("status").out()).contains("removed a; comes back in 1min");
        restartAfter(ofSeconds(30));
        ok("apply " + file("dev = 'eth0'\nrule.d.total = '2mbit'"));
        assertThat(network.inForce).containsOnlyKeys("d");
        pass(ofSeconds(30));
        assertThat(network.inForce).isEqualTo(original);
    }

    @Test
    void aFileOnTrialCanBeConfirmed() {
        ok("set a --total 1mbit");
        String file = file("dev = 'eth0'\nrule.b.total = '1mbit'");
        ok("apply --for 60s " + file);
        ok("apply --for none " + file);
        pass(ofSeconds(60));
        assertThat(network.inForce).containsOnlyKeys("b");
    }

    @Test
    void aRemovedRuleStaysRemoved() {
        ok("set a --total 1mbit");
        ok("set a --total 2mbit --for 10s");
        ok("rm a");
        pass(ofSeconds(10));
        assertThat(network.inForce).isEmpty();
    }

    @Test
    void aFullDiskDoesNotKeepALockoutInForce() {
        ok("set a --total 100 --force --for 10s");
        prepareFails = true;
        pass(ofSeconds(10));
        assertThat(network.inForce).isEmpty();
    }
}
