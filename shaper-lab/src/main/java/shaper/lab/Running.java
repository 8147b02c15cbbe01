package shaper.lab;

/** A measurement under way, which ends by itself. */
@FunctionalInterface
public interface Running<T> {
    /** Waits for the end, and gives what was measured. */
    T await();
}
