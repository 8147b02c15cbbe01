package shaper.core.schedule;

/** Where the engine's packets go. */
@FunctionalInterface
public interface Sink {
    /**
     * Writes out this part of the engine's buffer, virtio header first. The bytes are overwritten once it returns.
     *
     * @return false if the write failed
     */
    boolean send(int offset, int length);
}
