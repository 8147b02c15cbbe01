package shaper.lab.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import shaper.lab.Host;
import shaper.lab.Job;
import shaper.lab.Lab;
import shaper.lab.Wait;

/**
 * Makes random changes to a set of rules, and remembers those that the daemon acknowledged. Each version of a rule
 * lists a port that no other does, which is how it is recognised in {@code shaper export}.
 */
final class RandomRules {
    private static final int NAMES = 12;
    private static final int FIRST_MARK = 10_000;
    private static final int MARKS = 20_000;
    private static final Pattern EXPORTED = Pattern.compile("\\[rule\\.(r\\d+)]\\n(?:.+\\n)*?port = .*?(\\d{5})");

    private final Host host;
    private final RandomGenerator random;
    private Map<String, Integer> acknowledged = new TreeMap<>();
    private int changes;

    /** A command, and the marks that the rules have once it is done. */
    private record Change(String line, Map<String, Integer> outcome) {}

    RandomRules(Host host, RandomGenerator random) {
        this.host = host;
        this.random = random;
    }

    int changes() {
        return changes;
    }

    void change() {
        Change change = next();
        host.shaper(change.line());
        acknowledged = change.outcome();
    }

    /** Starts a change, lets {@code restart} cut across it, and checks that it happened in whole or not at all. */
    void changeAcross(Runnable restart) {
        Change change = next();
        List<String> command = new ArrayList<>(List.of(change.line().split(" ")));
        command.addFirst(Lab.launcher().toString());
        Job client = host.start(Map.of(), command);
        Wait.sleep(Duration.ofMillis(random.nextInt(400)));
        restart.run();
        if (client.await().status() == 0 || exported().equals(change.outcome())) {
            acknowledged = change.outcome();
        }
        verify();
    }

    void verify() {
        Map<String, Integer> exported = exported();
        if (!exported.equals(acknowledged)) {
            throw new IllegalStateException("the daemon acknowledged " + acknowledged + " but has " + exported);
        }
    }

    private Map<String, Integer> exported() {
        Map<String, Integer> marks = new TreeMap<>();
        EXPORTED.matcher(host.shaper("export").out())
                .results()
                .forEach(rule -> marks.put(rule.group(1), Integer.parseInt(rule.group(2))));
        return marks;
    }

    private Change next() {
        String name = "r" + random.nextInt(NAMES);
        Map<String, Integer> outcome = new TreeMap<>(acknowledged);
        int mark = FIRST_MARK + changes++ % MARKS;
        if (outcome.containsKey(name) && random.nextInt(4) == 0) {
            outcome.remove(name);
            return new Change("rm " + name, outcome);
        }
        outcome.put(name, mark);
        String line = "set %s --port %d,%d --proto %s --%s %s%dmbit --priority %s --%s"
                .formatted(
                        name,
                        EchoTraffic.FIRST_PORT + random.nextInt(EchoTraffic.PORTS),
                        mark,
                        oneOf("tcp", "udp", "tcp,udp"),
                        oneOf("total", "per-host", "per-flow"),
                        oneOf("", "in=", "out="),
                        5 << random.nextInt(7),
                        oneOf("high", "normal", "normal", "low"),
                        oneOf("police", "no-police", "no-police", "no-police"));
        return new Change(line, outcome);
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
