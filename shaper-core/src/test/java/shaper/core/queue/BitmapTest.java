package shaper.core.queue;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BitmapTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 63, 64, 65, 4032, 4095, 4096, 4097, 65_536, 1_000_000})
    void behavesLikeABitSet(int size) {
        Random random = new Random(size);
        Bitmap bitmap = new Bitmap(size);
        BitSet model = new BitSet();
        for (int step = 0; step < 3000; step++) {
            int bit = random.nextInt(10) == 0 ? size - 1 : random.nextInt(size);
            if (random.nextInt(3) == 0) {
                bitmap.set(bit);
                model.set(bit);
            } else {
                bit = Math.max(model.nextSetBit(bit), 0);
                bitmap.clear(bit);
                model.clear(bit);
            }
            for (int from : new int[] {0, bit, bit + 1, random.nextInt(size), size}) {
                assertEquals(model.nextSetBit(from), bitmap.nextSet(from));
            }
        }
    }
}
