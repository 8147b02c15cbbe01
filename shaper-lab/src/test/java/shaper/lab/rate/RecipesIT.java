package shaper.lab.rate;

import static org.assertj.core.api.Assertions.assertThat;
import static shaper.lab.rate.ShapedLink.MARGIN;
import static shaper.lab.rate.ShapedLink.MBIT;

import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import shaper.lab.Host;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Running;
import shaper.lab.Transfer;
import shaper.lab.WithLab;

/** Runs the commands of docs/recipes.md, read from the page itself. */
@WithLab
class RecipesIT {
    private static final Pattern SHELL_BLOCK = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);
    private static final Map<String, Recipe> RECIPES = new LinkedHashMap<>();

    private record Recipe(String shaper, String tc) {}

    @BeforeAll
    static void readThePage() throws IOException {
        List<String> sections = List.of(
                Files.readString(Lab.checkout().resolve("docs/recipes.md")).split("\n## "));
        for (String section : sections.subList(1, sections.size())) {
            List<String> blocks = SHELL_BLOCK
                    .matcher(section)
                    .results()
                    .map(block -> block.group(1))
                    .toList();
            assertThat(blocks).as(section).hasSize(2);
            RECIPES.put(section.substring(0, section.indexOf('\n')), new Recipe(blocks.get(0), blocks.get(1)));
        }
        assertThat(RECIPES).as("each recipe has a test below").hasSize(5);
    }

    @Test
    void capABackup(Lab lab) {
        Pair link = lab.pair();
        follow("Cap a backup", link.near());

        Running<Transfer> other =
                link.iperf().options("--bitrate", "100M").seconds(2).start();
        assertThat(link.iperf().port(873).seconds(2).run().bitsPerSecond()).isCloseTo(20 * MBIT, MARGIN);
        assertThat(other.await().bitsPerSecond()).isGreaterThan(80 * MBIT);
    }

    @Test
    void endBufferbloat(Lab lab) {
        Pair link = lab.pair();
        // The modem, with a deep queue.
        link.near().sh("tc qdisc add dev eth0 root tbf rate 20mbit burst 32k latency 500ms");
        follow("End bufferbloat on an uplink", link.near());

        Running<Transfer> upload = link.iperf().streams(4).start();
        assertThat(link.ping().run().medianMs()).isLessThan(5);
        assertThat(upload.await().bitsPerSecond()).isCloseTo(18 * MBIT, MARGIN);
    }

    @Test
    void aRateForEachGuest(Lab lab) {
        Host router = lab.host("router");
        Host guests = attachGuest(lab, router, "lan0");
        guests.address(Pair.DEV, "198.51.100.20/24");
        follow("A rate for each guest", router);

        Running<Transfer> guest =
                router.iperf(guests, "198.51.100.2").streams(4).start();
        assertThat(router.iperf(guests, "198.51.100.20").run().bitsPerSecond()).isCloseTo(20 * MBIT, MARGIN);
        assertThat(guest.await().bitsPerSecond()).isCloseTo(5 * MBIT, MARGIN);
    }

    @Test
    void aContainerOrVm(Lab lab) {
        Host host = lab.host("host");
        Host guest = attachGuest(lab, host, "vnet0");
        follow("A container or VM", host);

        assertThat(guest.iperf(host, "198.51.100.1").seconds(2).run().bitsPerSecond())
                .isCloseTo(10 * MBIT, MARGIN);
    }

    @Test
    void aNamespaceTestLab(Lab lab) {
        // With its own /run/netns and pids, the recipe's namespaces and processes clash with none and end with it.
        String script = "mount -t tmpfs none /run/netns\n" + commands("A namespace test lab") + "wait";
        String output = lab.host("tester").run("unshare", "--mount-proc", "--pid", "--kill-child", "sh", "-ec", script);

        String mbit = Pattern.compile("([\\d.]+) Mbits/sec +receiver")
                .matcher(output)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        assertThat(Double.parseDouble(mbit)).isCloseTo(8, MARGIN);
    }

    @Test
    void theTcCommandsAreValid(Lab lab) {
        RECIPES.forEach((title, recipe) -> {
            Host host = lab.host("tc");
            host.sh("for dev in eth0 lan0 vnet0; do ip link add $dev up type veth peer name $dev-peer; done");
            host.sh(recipe.tc().replace("fq_codel", "pfifo"));
            assertThat(host.sh("tc qdisc show")).as(title).containsAnyOf("htb", "tbf");
        });
    }

    private static Host attachGuest(Lab lab, Host host, String dev) {
        Host guest = lab.host("guest");
        lab.connect(host, dev, guest, Pair.DEV);
        host.address(dev, "198.51.100.1/24");
        guest.address(Pair.DEV, "198.51.100.2/24");
        return guest;
    }

    private static void follow(String title, Host host) {
        host.startDaemon();
        host.sh(commands(title));
    }

    private static String commands(String title) {
        return "PATH='" + Lab.launcher().getParent() + "':$PATH\n"
                + RECIPES.get(title).shaper();
    }
}
