package shaper.lab.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import shaper.lab.Host;
import shaper.lab.Lab;
import shaper.lab.Pair;
import shaper.lab.Wait;
import shaper.lab.WithLab;

@WithLab
class MetricsIT {
    private static final String ALERTS =
            Lab.checkout().resolve("packaging/prometheus-alerts.yml").toString();

    @Test
    void prometheusScrapesTheCountersAndFiresAnExampleAlert(Lab lab) {
        Pair link = lab.pair();
        Host host = link.near();
        host.startDaemon("eth0", "--metrics", "9469");
        host.shaper("set pings --proto icmp --addr " + Pair.FAR_V4 + " --total 10mbit");
        link.ping().count(5).run();
        lab.write("prometheus.yml", """
                global: {scrape_interval: 1s, evaluation_interval: 1s}
                rule_files: ['%s']
                scrape_configs: [{job_name: shaper, static_configs: [{targets: ['127.0.0.1:9469']}]}]
                """.formatted(ALERTS));
        host.run("promtool", "check", "config", "prometheus.yml");
        host.start(
                "prometheus",
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=127.0.0.1:9090");

        awaitAnswer(host, "shaper_rule_packets_total{rule='pings',dev='eth0',direction='out'}", "=> 5 @");

        host.sh("ip link delete eth0");
        awaitAnswer(host, "ALERTS{alertname='ShaperNotAttached'}", "dev=\"eth0\"");
    }

    @Test
    void theSeriesAreWellFormedAndBounded(Lab lab) {
        Host host = lab.pair().near();
        host.startDaemon("eth0", "--metrics", "9469");
        lab.write(
                "many.toml",
                "[rule.odd]\ndev = 'a\"b\\c'\n"
                        + IntStream.range(1, 3000)
                                .mapToObj(i -> "[rule.r%d]\nport = %d\ntotal = '1mbit'\n".formatted(i, i))
                                .collect(Collectors.joining()));
        host.shaper("apply many.toml");

        String metrics = host.sh("curl -sSf --noproxy '*' http://127.0.0.1:9469/metrics | tee metrics");

        host.sh("promtool check metrics <metrics");
        assertThat(metrics.lines().filter(line -> line.startsWith("shaper_rule_bytes_total")))
                .hasSize(2000);
        assertThat(metrics).contains("shaper_rules_omitted 2000", "attached{dev=\"a\\\"b\\\\c\"} 0");
    }

    @Test
    void listensOnlyWhereItIsAsked(Lab lab) {
        Pair link = lab.pair();
        link.far().startDaemon();
        link.near().startDaemon("--metrics", "9469");
        assertThat(link.far().run("ss", "-Hltn")).isEmpty();
        assertThat(link.near().run("ss", "-Hltn")).hasLineCount(1).containsPattern("127.0.0.1]?:9469");
    }

    private static void awaitAnswer(Host host, String query, String answer) {
        Wait.until(
                query + " gives " + answer,
                () -> host.start("promtool", "query", "instant", "http://127.0.0.1:9090", query)
                        .await()
                        .out()
                        .contains(answer));
    }
}
