package shaper.lab.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Result;
import shaper.lab.WithLab;

/** The package goes into a scratch root, never into this machine. */
@WithLab
class DebIT {
    private Lab lab;
    private Path root;
    private String deb;

    @BeforeEach
    void makeRoot(Lab lab) throws IOException {
        this.lab = lab;
        root = lab.directory().resolve("root");
        deb = Installed.builtPackage("*.deb").toString();
        lab.run("sh", "-ec", """
                mkdir -p root/var/lib/dpkg root/etc root/usr/lib
                ln -s usr/lib root/lib
                echo root:x:0: > root/etc/group
                """);
    }

    @Test
    void installsUpgradesWithItsRulesAndPurges() throws IOException {
        dpkg("--install", deb);
        assertThat(root.resolve("etc/group")).content().contains("shaper:");
        assertThat(root.resolve("etc/systemd/system/multi-user.target.wants/shaper.service"))
                .isSymbolicLink();

        Installed installed = new Installed(lab, root.resolve("usr"));
        Pair link = lab.pair();
        String arguments = Pair.DEV + " --state-dir root/var/lib/shaper";
        Job old = installed.startDaemon(link.near(), arguments);
        assertThat(link.near().status().required("rules")).isEmpty();
        installed.shaper(link.near(), "set kept --total 20mbit");
        Files.writeString(root.resolve("etc/default/shaper"), "SHAPER_OPTIONS=eth0\n");

        // dpkg takes the same steps for this as for a newer version.
        dpkg("--install", deb);
        assertThat(old.stop().status()).isZero();
        installed.startDaemon(link.near(), arguments);
        Installed.assertRate(link, 20e6);
        assertThat(root.resolve("etc/default/shaper")).hasContent("SHAPER_OPTIONS=eth0");

        dpkg("--remove", "shaper");
        assertThat(root.resolve("var/lib/shaper")).isNotEmptyDirectory();
        dpkg("--purge", "shaper");
        assertThat(lab.run("find", "root", "-name", "shaper*")).isEmpty();
    }

    @Test
    void lintianFindsNothing() {
        Result lintian = lab.start(Map.of(), List.of("lintian", "--allow-root", "--fail-on", "error,warning", deb))
                .await(Duration.ofMinutes(5));
        assertThat(lintian.status()).as(lintian.out() + lintian.err()).isZero();
    }

    @Test
    void systemdAcceptsTheUnit() {
        dpkg("--install", deb);
        // The targets that every service depends on.
        lab.run("sh", "-ec", "cp /lib/systemd/system/*.target root/usr/lib/systemd/system");

        Result verify = lab.start(
                        Map.of(),
                        List.of(
                                "systemd-analyze",
                                "verify",
                                "--root=" + root,
                                "--man=no",
                                "--recursive-errors=no",
                                "shaper.service"))
                .await();

        assertThat(verify.orThrow().err()).isEmpty();
    }

    /** No systemd runs here, so the unit's capabilities and read-only mounts are set up by hand. */
    @Test
    void worksWithOnlyWhatTheUnitAllows() throws IOException {
        dpkg("--install", deb);
        String capabilities = unitSetting("CapabilityBoundingSet")
                .toLowerCase(Locale.ROOT)
                .replace("cap_", ",+")
                .replace(" ", "");
        String arguments =
                unitSetting("ExecStart").replace("shaper daemon", "daemon").replace("/var/lib/shaper", "state");
        Installed installed = new Installed(lab, root.resolve("usr"));
        Pair link = lab.pair();

        // The mounts are private to this one command, as `ip netns exec` has its own mount namespace.
        Job daemon = link.near().startSh("""
                mkdir -p state /run/shaper
                for folder in "$PWD/state" /run/shaper /proc/sys; do mount --bind "$folder" "$folder"; done
                for folder in / /sys /proc/sys; do mount -o remount,bind,ro "$folder"; done
                SHAPER_OPTIONS=eth0
                exec setpriv --no-new-privs --inh-caps=-all --bounding-set=-all%s %s
                """.formatted(capabilities, installed.command("", arguments)));
        Host.awaitDaemon(daemon);
        installed.shaper(link.near(), "set link --total 20mbit");

        Installed.assertRate(link, 20e6);
        assertThat(daemon.stop().status()).isZero();
        assertThat(lab.directory().resolve("state")).isNotEmptyDirectory();
    }

    private String unitSetting(String key) throws IOException {
        return Files.readAllLines(root.resolve("usr/lib/systemd/system/shaper.service")).stream()
                .filter(line -> line.startsWith(key + "="))
                .map(line -> line.substring(key.length() + 1))
                .findFirst()
                .orElseThrow();
    }

    private void dpkg(String action, String what) {
        lab.run(
                "dpkg",
                "--root=" + root,
                "--log=dpkg.log",
                "--force-script-chrootless",
                "--force-depends",
                action,
                what);
    }
}
