// SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only
//
// Sends an interface's packets to the daemon's TAPs, and puts them back where they were taken.
//
//   interface -> divert -> TAP -> daemon -> TAP -> return -> interface -> divert (lets it pass)
//
// There is no policy here. A packet is diverted if some rule may match it, the daemon's heartbeat is fresh, and the
// daemon hasn't paid for it in advance.
#include "lease.h"
#include "packet.h"
#include "shared.h"
#include <linux/if_packet.h>
#include <linux/pkt_cls.h>

#define NEXT TC_ACT_UNSPEC // go on to other programs and filters; the same value as TCX_NEXT

// What a TAP would lose crosses in a VLAN tag, the carrier: whether the packet was for this host, and a ticket for its
// mark and priority. Ticket 0 stands for neither.
#define CARRIER_FOR_HOST 0x8000
#define CARRIER_TICKET 0x7fff
#define TICKET_PROBES 8

struct {
    __uint(type, BPF_MAP_TYPE_ARRAY);
    __uint(map_flags, BPF_F_MMAPABLE);
    __uint(max_entries, 1);
    __type(key, __u32);
    __type(value, struct shared);
} shaper_shared SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_LPM_TRIE);
    __uint(map_flags, BPF_F_NO_PREALLOC);
    __uint(max_entries, 1 << 24);
    __uint(key_size, sizeof(struct prefix_key));
    __uint(value_size, 1);
} shaper_prefixes SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_LRU_HASH);
    __uint(max_entries, 8192);
    __type(key, __u32);
    __type(value, __u64); // mark, then priority
} shaper_tickets SEC(".maps");

static __always_inline struct shared *shared_state(void) {
    __u32 first = 0;
    return bpf_map_lookup_elem(&shaper_shared, &first);
}

static __always_inline __u64 mix(__u64 value) {
    value *= 0x9e3779b97f4a7c15ULL;
    return value ^ value >> 32;
}

// A walk down a large trie is most of what unmatched traffic would pay, so misses are remembered. The table's seed is
// in their hash, and a new seed forgets them all.
static __always_inline bool holds(struct shared *shared, __u64 seed, __u16 table_id, const struct packet *packet,
                                  int end) {
    const __u64 *address = packet->addresses[end];
    __u64 hash = mix(mix(mix(seed ^ address[0]) + seed + packet->is_ipv6) ^ address[1]);
    __u64 *miss = &shared->misses[hash % MISS_SLOTS];
    if (ONCE(*miss) == hash)
        return false;
    struct prefix_key key = {32 + (packet->is_ipv6 ? 128 : 32), table_id, packet->is_ipv6, {address[0], address[1]}};
    if (bpf_map_lookup_elem(&shaper_prefixes, &key))
        return true;
    ONCE(*miss) = hash;
    return false;
}

static __always_inline bool hits_address(struct shared *shared, const struct table *table, __u16 table_id,
                                         const struct packet *packet) {
    __u64 seed = ONCE(table->prefix_seed);
    return seed && (holds(shared, seed, table_id, packet, 0) || holds(shared, seed, table_id, packet, 1));
}

static __always_inline bool has_bit(const __u8 *bits, __u16 bit) {
    return bits[bit / 8] >> bit % 8 & 1;
}

// `if_unknown` is the answer when it hangs on a part of the packet that wasn't read.
static __always_inline bool hits_service(const struct table *table, const struct packet *packet, bool if_unknown) {
    if (packet->depth < PROTOCOL)
        return if_unknown && (table->has_ports || table->has_protocols);
    if (table->has_protocols && has_bit(table->services + FIRST_PROTOCOL_BIT / 8, packet->protocol & 0xff))
        return true;
    if (!table->has_ports || !has_ports(packet->protocol))
        return false;
    if (packet->depth < PORTS)
        return if_unknown;
    return has_bit(table->services, bpf_ntohs(packet->ports[0])) ||
           has_bit(table->services, bpf_ntohs(packet->ports[1]));
}

static __always_inline bool hits(struct shared *shared, enum filter_id id, const struct packet *packet) {
    const struct filter *filter = &shared->filters[id];
    bool if_unknown = id != EXEMPT; // doubt must not dodge a limit, nor win a place in the reserve
    if (filter->matches_all)
        return true;
    if (packet->depth <= NOT_IP)
        return packet->depth == OPAQUE && if_unknown;
    return hits_service(&filter->either, packet, if_unknown) || hits_address(shared, &filter->either, 2 * id, packet) ||
           (hits_service(&filter->both, packet, if_unknown) && hits_address(shared, &filter->both, 2 * id + 1, packet));
}

static __always_inline __s64 backlog(struct lane *lane) {
    __u64 finished = ONCE(lane->finished);
    return ONCE(lane->entered) - finished;
}

static __always_inline bool is_wanted(struct shared *shared, struct lane *lane, enum filter_id id,
                                      const struct packet *packet) {
    // The daemon opens LEAVING before it narrows LIVE, so that gate must be read after the miss in LIVE.
    __u64 gate = ONCE(lane->gates[id]);
    if (gate == SHUT || !hits(shared, id, packet))
        return false;
    if (gate == DRAINING && backlog(lane) <= 0) {
        ONCE(lane->gates[id]) = SHUT;
        return false;
    }
    return true;
}

// A flood fills the shared part of the ring. The rest is kept for packets that must get through; they still go to the
// daemon, so looking like one escapes no limit.
static __always_inline bool takes_reserve(struct shared *shared, struct lane *lane, const struct packet *packet) {
    __s64 *reserve;
    if (may_be_control(packet))
        reserve = &lane->reserves[FOR_CONTROL];
    else if (hits(shared, EXEMPT, packet))
        reserve = &lane->reserves[FOR_EXEMPT];
    else
        return false;
    if (ONCE(*reserve) <= 0)
        return false;
    __sync_fetch_and_add(reserve, -1);
    return true;
}

// Negative if every place tried is held by another pair.
static __always_inline int ticket_for(__u64 pair) {
    if (!pair)
        return 0;
    __u64 hash = mix(pair);
    for (int probe = 0; probe < TICKET_PROBES; probe++) {
        hash = mix(hash);
        __u32 ticket = (hash >> 32) % CARRIER_TICKET + 1;
        __u64 *held = bpf_map_lookup_elem(&shaper_tickets, &ticket);
        if (held ? *held == pair : !bpf_map_update_elem(&shaper_tickets, &ticket, &pair, BPF_NOEXIST))
            return ticket;
    }
    return -1;
}

static __always_inline bool add_carrier(struct __sk_buff *skb, bool has_ethernet) {
    int ticket = ticket_for((__u64)skb->mark << 32 | skb->priority);
    if (ticket < 0)
        return false;
    if (!has_ethernet) {
        // The redirect back to the interface takes this header off again.
        __be16 type = skb->protocol;
        if (bpf_skb_change_head(skb, ETH_HLEN, 0) || bpf_skb_store_bytes(skb, ETH_HLEN - 2, &type, sizeof type, 0))
            return false;
    }
    __u16 carrier = ticket | (skb->pkt_type == PACKET_HOST ? CARRIER_FOR_HOST : 0);
    return !bpf_skb_vlan_push(skb, bpf_htons(ETH_P_8021Q), carrier);
}

static __always_inline int divert(struct __sk_buff *skb, enum direction direction) {
    struct shared *shared = shared_state();
    if (!shared)
        return NEXT;
    struct lane *lane = &shared->lanes[direction];

    if (skb->tc_index == shared->cookie) {
        skb->tc_index = 0; // a stacked device must see an ordinary packet
        if (direction == IN) {
            // The redirect has zeroed the priority, and judged the packet's type by its address alone.
            skb->priority = skb->cb[0];
            if (skb->cb[1] & CARRIER_FOR_HOST)
                bpf_skb_change_type(skb, PACKET_HOST);
        }
        return NEXT;
    }

    struct packet packet = {};
    parse(skb, shared->has_ethernet, &packet);
    if (!is_wanted(shared, lane, LIVE, &packet) && !is_wanted(shared, lane, LEAVING, &packet))
        return NEXT;

    __u64 now_ns = bpf_ktime_get_ns();
    if (now_ns > ONCE(lane->deadline_ns)) {
        __sync_fetch_and_add(&lane->bypassed, 1);
        return NEXT;
    }
    if (passes_on_lease(skb, lane, &packet, backlog(lane) <= 0))
        return NEXT;
    if ((backlog(lane) >= RING_SHARED && !takes_reserve(shared, lane, &packet)) ||
        !add_carrier(skb, shared->has_ethernet)) {
        __sync_fetch_and_add(&lane->overloaded, 1);
        return TC_ACT_SHOT;
    }
    lane->entered_ns[ONCE(lane->entered) % RING_PACKETS] = now_ns;
    __sync_fetch_and_add(&lane->entered, 1);
    return bpf_redirect(lane->tap_ifindex, 0);
}

// Runs on what the daemon writes to a TAP. Nothing goes on from here into the stack as the TAP's own traffic.
static __always_inline int put_back(struct __sk_buff *skb, enum direction direction) {
    struct shared *shared = shared_state();
    if (!shared || !skb->vlan_present)
        return TC_ACT_SHOT;
    __u32 carrier = skb->vlan_tci, ticket = carrier & CARRIER_TICKET;
    __u64 pair = 0;
    if (ticket) {
        __u64 *held = bpf_map_lookup_elem(&shaper_tickets, &ticket);
        if (!held)
            return TC_ACT_SHOT; // without its mark it might pass a firewall that it shouldn't
        pair = *held;
    }
    if (bpf_skb_vlan_pop(skb))
        return TC_ACT_SHOT;
    skb->mark = pair >> 32;
    skb->priority = pair;
    skb->cb[0] = pair;
    skb->cb[1] = carrier;
    skb->queue_mapping = 0; // the TAP's queue number would pin all traffic to one queue of the NIC
    skb->tc_index = shared->cookie;
    return bpf_redirect(shared->ifindex, direction == IN ? BPF_F_INGRESS : 0);
}

SEC("tc")
int shaper_in(struct __sk_buff *skb) {
    return divert(skb, IN);
}

SEC("tc")
int shaper_out(struct __sk_buff *skb) {
    return divert(skb, OUT);
}

SEC("tc")
int shaper_back_in(struct __sk_buff *skb) {
    return put_back(skb, IN);
}

SEC("tc")
int shaper_back_out(struct __sk_buff *skb) {
    return put_back(skb, OUT);
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
