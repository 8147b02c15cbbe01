package shaper.core.packet;

import shaper.core.table.Key;
import shaper.core.table.KeyHash;
import shaper.core.table.Memory;
import shaper.core.table.Table;

/**
 * Remembers fragmented datagrams, so that later fragments join the first one's flow and share its fate. It is a cache
 * with one place for each hash: fragments that never complete only overwrite each other.
 *
 * <pre>
 *  0          8                        16       24            28      32
 *  | identity | first's protocol, ports | seenNs | early bytes | state |
 * </pre>
 */
public final class Datagrams {
    private static final int PLACES = 1 << 16;

    /** An IP id that comes again after this long is another datagram's. */
    private static final long LIFETIME_NS = 30_000_000_000L;

    private static final int IDENTITY = 0;
    private static final int TRANSPORT = 8;
    private static final int SEEN_NS = 16;
    private static final int EARLY_BYTES = 24;
    private static final int STATE = 28;

    private static final int AWAITING_FIRST = 0;
    private static final int KNOWN = 1;
    private static final int DOOMED = 2;

    private final Table places;
    private final KeyHash keyHash;
    private final Key name = new Key();

    public Datagrams(Memory memory, long seed) {
        places = new Table(memory, 32, PLACES);
        keyHash = new KeyHash(seed);
    }

    /** Takes note of a newly parsed fragment, and gives a later one's key the first one's ports. */
    public void track(Packet fragment, FlowKey key, long nowNs) {
        long id = (long) fragment.datagram << 1 | (key.isIpv6() ? 1 : 0);
        name.set(key.addressHigh(true), key.addressLow(true), key.addressHigh(false), key.addressLow(false), id);
        long identity = keyHash.of(name);
        fragment.datagram = (int) identity;
        int place = placeOf(fragment);
        boolean first = fragment.has(Packet.FIRST_FRAGMENT);
        if (places.getLong(place, IDENTITY) != identity || nowNs - places.getLong(place, SEEN_NS) > LIFETIME_NS) {
            places.putLong(place, IDENTITY, identity);
            places.putInt(place, EARLY_BYTES, 0);
            places.putInt(place, STATE, AWAITING_FIRST);
        }
        places.putLong(place, SEEN_NS, nowNs);
        int earlyBytes = places.getInt(place, EARLY_BYTES);
        if (first) {
            // Sending the first fragment last must not be a way round a port rule, so it pays for the others.
            fragment.earlyFragmentBytes = earlyBytes;
            places.putInt(place, EARLY_BYTES, 0);
            places.putLong(place, TRANSPORT, key.transport());
            places.putInt(place, STATE, KNOWN);
        } else if (places.getInt(place, STATE) == AWAITING_FIRST) {
            places.putInt(place, EARLY_BYTES, (int)
                    Math.min(earlyBytes + fragment.frameBytes(1), 2 * Packet.MAX_DATAGRAM_BYTES));
        } else {
            key.setTransport(places.getLong(place, TRANSPORT));
            fragment.flags |= Packet.FOLLOWS_FIRST;
        }
    }

    /** Notes that a packet was dropped. If it was a fragment, the rest of its datagram is of no use. */
    public void doom(Packet packet) {
        if (packet.has(Packet.FIRST_FRAGMENT | Packet.FOLLOWS_FIRST) && isRemembered(packet)) {
            places.putInt(placeOf(packet), STATE, DOOMED);
        }
    }

    public boolean isDoomed(Packet packet) {
        return packet.isFragment() && isRemembered(packet) && places.getInt(placeOf(packet), STATE) == DOOMED;
    }

    private boolean isRemembered(Packet fragment) {
        return (int) places.getLong(placeOf(fragment), IDENTITY) == fragment.datagram;
    }

    private static int placeOf(Packet fragment) {
        return fragment.datagram & (PLACES - 1);
    }
}
