// SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only
//
// Lets a flow's packets stay in the kernel on bytes that the daemon has charged in advance. This side only counts.
#pragma once

#include "packet.h"
#include "shared.h"

#define TCP_OFFSET_FIELD 12

static __always_inline bool is_for(const struct lease *lease, const struct packet *packet) {
    return lease->ports[0] == packet->ports[0] && lease->ports[1] == packet->ports[1] &&
           lease->protocol == packet->protocol && lease->is_ipv6 == packet->is_ipv6 &&
           lease->addresses[0][0] == packet->addresses[0][0] && lease->addresses[0][1] == packet->addresses[0][1] &&
           lease->addresses[1][0] == packet->addresses[1][0] && lease->addresses[1][1] == packet->addresses[1][1];
}

// Counts as the daemon does: each segment with its own headers, and a tag that is held beside the frame.
static __always_inline bool spend(struct __sk_buff *skb, struct lease *lease, const struct packet *packet) {
    __u64 bytes = skb->len, segments = 1, segment_bytes = skb->gso_size;
    if (segment_bytes) {
        if (packet->protocol != IPPROTO_TCP) {
            // It may be a tunnel's, whose segments repeat inner headers too. The flow stays with the daemon from now
            // on.
            ONCE(lease->protocol) = 0;
            return false;
        }
        __u8 words;
        if (bpf_skb_load_bytes(skb, packet->transport_offset + TCP_OFFSET_FIELD, &words, 1))
            return false;
        __u64 header_bytes = packet->transport_offset + (words >> 4) * 4;
        if (bytes > header_bytes)
            segments = (bytes - header_bytes + segment_bytes - 1) / segment_bytes;
        bytes += (segments - 1) * header_bytes;
    }
    if (skb->vlan_present)
        bytes += segments * TAG_BYTES;
    if (ONCE(lease->spent_bytes) + bytes > ONCE(lease->ceiling_bytes))
        return false;
    __sync_fetch_and_add(&lease->spent_bytes, bytes);
    __sync_fetch_and_add(&lease->spent_packets, segments);
    return true;
}

// Once one of a flow's packets has gone to the daemon, the rest follow until the ring is empty, so none overtakes it.
static __always_inline bool passes_on_lease(struct __sk_buff *skb, struct lane *lane, const struct packet *packet,
                                            bool ring_is_empty) {
    if (packet->depth != PORTS || !has_ports(packet->protocol))
        return false;
    __u64 open = ONCE(lane->open_leases);
    for (int slot = 0; slot < LEASES && open >> slot; slot++) {
        struct lease *lease = &lane->leases[slot];
        if (is_for(lease, packet)) {
            bool passes = (ring_is_empty || ONCE(lease->in_use)) && spend(skb, lease, packet);
            ONCE(lease->in_use) = passes;
            return passes;
        }
    }
    return false;
}
