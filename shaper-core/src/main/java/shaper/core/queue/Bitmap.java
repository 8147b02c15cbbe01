package shaper.core.queue;

/** A fixed set of bits with a summary word for every 64 words, so that a search skips 4,096 clear bits at a step. */
public final class Bitmap {
    private final long[] words;
    private final long[] summary;

    public Bitmap(int bits) {
        words = new long[(bits >> 6) + 1];
        summary = new long[(words.length >> 6) + 1];
    }

    public void set(int bit) {
        words[bit >> 6] |= 1L << bit;
        summary[bit >> 12] |= 1L << (bit >> 6);
    }

    public void clear(int bit) {
        words[bit >> 6] &= ~(1L << bit);
        if (words[bit >> 6] == 0) {
            summary[bit >> 12] &= ~(1L << (bit >> 6));
        }
    }

    /** The first set bit at or after this one, or -1. It may be given the bit just past the end. */
    public int nextSet(int from) {
        long here = words[from >> 6] & (-1L << from);
        if (here != 0) {
            return (from & -64) + Long.numberOfTrailingZeros(here);
        }
        int word = (from >> 6) + 1;
        long mask = -1L << word;
        for (int group = word >> 6; group < summary.length; group++) {
            long found = summary[group] & mask;
            if (found != 0) {
                word = (group << 6) + Long.numberOfTrailingZeros(found);
                return (word << 6) + Long.numberOfTrailingZeros(words[word]);
            }
            mask = -1L;
        }
        return -1;
    }
}
