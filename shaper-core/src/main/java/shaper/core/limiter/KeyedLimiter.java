package shaper.core.limiter;

import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A {@link Limiter} for each key, in bounded memory. In any interval each key is granted at most
 * {@code burst + rate x time}, whatever other keys and threads do.
 *
 * {@snippet :
 * KeyedLimiter<String> users = new KeyedLimiter<>(Limit.perMinute(100), 1_000_000);
 * if (!users.tryAcquire(name)) {
 *     refuse(users.timeUntilAvailable(name, 1));
 * }
 * }
 *
 * <p>At most {@code maxKeys} keys are held. A key is forgotten only to make room, and only while its bucket is full, so
 * no flood of other keys resets one that is throttled. Keys that find no room share one overflow bucket with the same
 * limit. A key's own bucket starts at the overflow bucket's level, since the key may be the one that drew it down.
 *
 * <p>Keys are compared as in a hash map, and must be neither null nor changed. A call for a key that is held takes no
 * lock and allocates nothing.
 *
 * @param <K> what is limited: a user, an address, an API key
 */
public final class KeyedLimiter<K> {
    /** Bounds the work of one call. The next search goes on from where this one stopped. */
    private static final int MAX_KEYS_SEARCHED = 32;

    private final Gate gate;
    private final int maxKeys;
    private final ConcurrentHashMap<K, AtomicLong> buckets = new ConcurrentHashMap<>();
    private final AtomicLong overflow = new AtomicLong();
    private final AtomicLong overflowCalls = new AtomicLong();

    /** Held to add or remove a key and to charge the overflow bucket, so that no key draws on two buckets at once. */
    private final Object admission = new Object();

    private Iterator<Map.Entry<K, AtomicLong>> search = Collections.emptyIterator();

    /** @param maxKeys how many keys may have a bucket of their own; memory is taken only as keys arrive */
    public KeyedLimiter(Limit limit, int maxKeys) {
        this(limit, maxKeys, Ticker.SYSTEM);
    }

    KeyedLimiter(Limit limit, int maxKeys, Ticker ticker) {
        if (maxKeys < 1) {
            throw new IllegalArgumentException("maxKeys must be at least 1, not " + maxKeys);
        }
        this.maxKeys = maxKeys;
        gate = new Gate(limit, ticker);
    }

    /** As {@link Limiter#tryAcquire()}, for this key. */
    public boolean tryAcquire(K key) {
        return tryAcquire(key, 1);
    }

    /** As {@link Limiter#tryAcquire(long)}, for this key. */
    public boolean tryAcquire(K key, long cost) {
        return reserve(key, gate.units(cost), 0) != Gate.REFUSED;
    }

    /** As {@link Limiter#tryAcquire(long, Duration)}, for this key. Waiting holds up no other key. */
    public boolean tryAcquire(K key, long cost, Duration timeout) throws InterruptedException {
        return gate.await(reserve(key, gate.units(cost), Gate.patienceNs(timeout)));
    }

    /** As {@link Limiter#timeUntilAvailable}, for this key. Asking doesn't add the key. */
    public Duration timeUntilAvailable(K key, long cost) {
        long word = buckets.getOrDefault(key, overflow).get();
        return gate.timeUntilAvailable(word == Gate.RETIRED ? overflow.get() : word, gate.units(cost));
    }

    /** How many keys are held, idle ones included. */
    public int size() {
        return buckets.size();
    }

    /** How many calls have found no room for their key. If it grows in normal use, raise {@code maxKeys}. */
    public long overflowCalls() {
        return overflowCalls.get();
    }

    private long reserve(K key, long units, long patienceNs) {
        AtomicLong bucket = buckets.get(key);
        long waitNs = bucket == null ? Gate.RETIRED : gate.reserve(bucket, units, patienceNs);
        if (waitNs != Gate.RETIRED) {
            return waitNs;
        }
        synchronized (admission) {
            return gate.reserve(admit(key), units, patienceNs);
        }
    }

    private AtomicLong admit(K key) {
        AtomicLong bucket = buckets.get(key);
        if (bucket != null) {
            return bucket;
        }
        if (buckets.size() >= maxKeys && !forgetIdleKey()) {
            overflowCalls.incrementAndGet();
            return overflow;
        }
        bucket = new AtomicLong(overflow.get());
        buckets.put(key, bucket);
        return bucket;
    }

    private boolean forgetIdleKey() {
        long earned = gate.earned();
        for (int left = Math.min(maxKeys, MAX_KEYS_SEARCHED); left > 0; left--) {
            if (!search.hasNext()) {
                search = buckets.entrySet().iterator();
            }
            if (Gate.retireIfFull(search.next().getValue(), earned)) {
                search.remove();
                return true;
            }
        }
        return false;
    }
}
