package shaper.bench.section;

/** Times whole commands. */
final class Stopwatch {
    private Stopwatch() {}

    static double ms(Runnable work) {
        long startNs = System.nanoTime();
        work.run();
        return (System.nanoTime() - startNs) / 1e6;
    }
}
