package shaper.linux.bpf;

import shaper.core.offload.LeaseTable;

/** The offsets and values of {@code native/shared.h}, which says what they mean. */
final class Layout {
    static final int RING_PACKETS = 8192;
    static final int RING_SHARED = 4096;
    static final int RING_RESERVE = 1024;

    static final int LIVE = 0;
    static final int LEAVING = 1;
    static final int EXEMPT = 2;

    static final int SHUT = 0;
    static final int OPEN = 1;
    static final int DRAINING = 2;

    static final int RESERVES = 2;

    static final int FIRST_PROTOCOL_BIT = 65_536;
    static final int SERVICE_BYTES = (FIRST_PROTOCOL_BIT + 256) / 8;

    static final int TABLE_PREFIX_SEED = 0;
    static final int TABLE_HAS_PORTS = 8;
    static final int TABLE_HAS_PROTOCOLS = 16;
    static final int TABLE_SERVICES = 24;
    static final int TABLE_BYTES = TABLE_SERVICES + SERVICE_BYTES;

    static final int FILTER_MATCHES_ALL = 0;
    static final int FILTER_EITHER = 8;
    static final int FILTER_BOTH = FILTER_EITHER + TABLE_BYTES;
    static final int FILTER_BYTES = FILTER_BOTH + TABLE_BYTES;

    static final int LEASE_PORTS = 0;
    static final int LEASE_PROTOCOL = 4;
    static final int LEASE_IS_IPV6 = 5;
    static final int LEASE_ADDRESSES = 8;
    static final int LEASE_CEILING_BYTES = 64;
    static final int LEASE_SPENT_BYTES = 72;
    static final int LEASE_SPENT_PACKETS = 80;
    static final int LEASE_IN_USE = 88;
    static final int LEASE_BYTES = 128;

    static final int LANE_ENTERED = 0;
    static final int LANE_BYPASSED = 8;
    static final int LANE_OVERLOADED = 16;
    static final int LANE_DEADLINE_NS = 64;
    static final int LANE_FINISHED = 72;
    static final int LANE_RESERVES = 80;
    static final int LANE_TAP_IFINDEX = 128;
    static final int LANE_GATES = 136;
    static final int LANE_OPEN_LEASES = 152;
    static final int LANE_ENTERED_NS = 192;
    static final int LANE_LEASES = LANE_ENTERED_NS + RING_PACKETS * Long.BYTES;
    static final int LANE_BYTES = LANE_LEASES + LeaseTable.SLOTS * LEASE_BYTES;

    static final int SHARED_IFINDEX = 0;
    static final int SHARED_HAS_ETHERNET = 8;
    static final int SHARED_COOKIE = 16;
    static final int SHARED_LANES = 64;
    static final int SHARED_FILTERS = SHARED_LANES + 2 * LANE_BYTES;
    static final int SHARED_MISSES = SHARED_FILTERS + 3 * FILTER_BYTES;

    static final int KEY_BITS = 0;
    static final int KEY_TABLE = 4;
    static final int KEY_IS_IPV6 = 6;
    static final int KEY_ADDRESS = 8;
    static final int KEY_BYTES = 24;

    private Layout() {}
}
