package shaper.core.table;

/** What a record is found by: five words, as many as a flow needs. Mutable, so that the engine can reuse it. */
public class Key {
    public static final int BYTES = 5 * Long.BYTES;

    // Fields and not an array, since a loop over so few words costs more than the words.
    protected long first;
    protected long second;
    protected long third;
    protected long fourth;
    protected long fifth;

    public final void set(long first, long second, long third, long fourth, long fifth) {
        this.first = first;
        this.second = second;
        this.third = third;
        this.fourth = fourth;
        this.fifth = fifth;
    }
}
