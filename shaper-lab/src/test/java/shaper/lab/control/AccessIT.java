package shaper.lab.control;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Result;
import shaper.lab.WithLab;

/** Who may do what. The group {@code shaper} exists only in the daemon's own view of /etc/group. */
@WithLab
class AccessIT {
    private static final int NOBODY = 65_534;
    private static final int READERS = 54_321;

    private static Host host;
    private static Job daemon;

    @BeforeAll
    static void start(Lab lab) {
        host = lab.pair().near();
        // Other users may not be able to enter the checkout.
        host.sh("cp -a '" + Lab.checkout().resolve("dist") + "' dist");
        lab.write("group", "shaper:x:" + READERS + ":daemon\n");
        daemon = Host.awaitDaemon(host.startSh("mount --bind group /etc/group; exec dist/bin/shaper daemon eth0"));
        host.shaper("set a --total 10mbit");
    }

    @Test
    void anOutsiderCanNeitherChangeNorRead() {
        for (String line : new String[] {"set a --total 1mbit", "rm a", "status", "flows", "export"}) {
            Result refused = as(NOBODY, NOBODY, line);
            assertThat(refused.status()).as(line).isEqualTo(1);
            assertThat(refused.out()).isEmpty();
            assertThat(refused.err()).hasLineCount(1).contains("permission denied", "group shaper");
        }
    }

    @Test
    void aMemberOfTheGroupReadsButDoesNotChange() {
        int listedMember = Integer.parseInt(host.run("id", "-u", "daemon").strip());
        assertThat(as(listedMember, NOBODY, "status").orThrow().out()).contains("10 Mbit/s");
        as(NOBODY, READERS, "flows").orThrow();
        Result refused = as(NOBODY, READERS, "rm --all");
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains("only root");
        assertThat(host.status().get("rules")).hasSize(1);
    }

    @Test
    void theLogNamesWhoChangedARule() {
        Job set = host.start(Lab.launcher().toString(), "set", "a", "--police");
        set.await().orThrow();
        assertThat(daemon.err()).contains("uid 0 pid " + set.pid() + ": changed a on eth0");
    }

    @Test
    void aDaemonWithoutPrivilegesSaysSoInOneLine() {
        Result refused = as(NOBODY, NOBODY, "daemon eth0");
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).hasLineCount(1).contains("as root");
    }

    private static Result as(int uid, int gid, String line) {
        return host.startSh("exec setpriv --reuid %d --regid %d --clear-groups dist/bin/shaper %s"
                        .formatted(uid, gid, line))
                .await();
    }
}
