package shaper.bench.rig;

import shaper.lab.Pair;

/** The kernel's shapers, as input for {@code tc -batch}. */
public final class Tc {
    private static final String DEV = "dev " + Pair.DEV;
    private static final String HTB = "qdisc add " + DEV + " root handle 1: htb default ffff\n";
    private static final int DEFAULT_CLASS = 0xffff;
    private static final double BURST_SECONDS = 0.004;
    private static final long MIN_BURST_BYTES = 2 * 1514;
    private static final int BUCKETS = 256;

    private Tc() {}

    static String tbf(long bitsPerSecond) {
        return "qdisc add %s root tbf rate %dbit burst %d latency 25ms\n"
                .formatted(DEV, bitsPerSecond, burstBytes(bitsPerSecond));
    }

    static String defaultHtb(long bitsPerSecond) {
        return HTB + htbClass(DEFAULT_CLASS, bitsPerSecond) + "\n";
    }

    static String tunedHtb(long bitsPerSecond) {
        return HTB + tunedClass(DEFAULT_CLASS, bitsPerSecond);
    }

    /**
     * A class for each of the first so many {@link Guests}, at most 65,000. Filters are hashed on the address's third
     * byte and then on its fourth, so a packet meets one filter at each level.
     */
    public static String hashedHtb(int guests) {
        String filter = "filter add " + DEV + " parent 1: prio 1 protocol ip ";
        StringBuilder batch = new StringBuilder(HTB)
                .append(filter + "handle 1: u32 divisor 256\n")
                .append(filter + "u32 match ip dst 10.0.0.0/16 hashkey mask 0xff00 at 16 link 1:\n");
        for (int guest = 0; guest < guests; guest++) {
            String address = Guests.address(guest);
            int subnet = guest / BUCKETS;
            int table = 2 + subnet;
            if (guest % BUCKETS == 0) {
                batch.append(filter + "handle %x: u32 divisor 256\n".formatted(table));
                batch.append(filter
                        + "u32 ht 1:%x: match ip dst %s/24 hashkey mask 0xff at 16 link %x:\n"
                                .formatted(subnet, address, table));
            }
            batch.append(tunedClass(guest + 1, Guests.BITS_PER_SECOND));
            batch.append(filter
                    + "u32 ht %x:%x: match ip dst %s flowid 1:%x\n"
                            .formatted(table, guest % BUCKETS, address, guest + 1));
        }
        return batch.toString();
    }

    private static String tunedClass(int id, long bitsPerSecond) {
        long burstBytes = burstBytes(bitsPerSecond);
        return htbClass(id, bitsPerSecond) + " burst %d cburst %d quantum 65536\n".formatted(burstBytes, burstBytes);
    }

    private static String htbClass(int id, long bitsPerSecond) {
        return "class add %s parent 1: classid 1:%x htb rate %dbit".formatted(DEV, id, bitsPerSecond);
    }

    private static long burstBytes(long bitsPerSecond) {
        return Math.max(MIN_BURST_BYTES, Math.round(BURST_SECONDS * bitsPerSecond / Byte.SIZE));
    }
}
