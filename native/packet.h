// SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only
//
// Reads just enough of a packet for the coarse filter. What it can't tell cheaply it calls unknown, and the daemon's
// parser decides.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ONCE(field) (*(volatile typeof(field) *)&(field))

#define MAX_TAGS 3
#define TAG_BYTES 4
#define PPPOE_BYTES 8
#define PPP_IP 0x21
#define PPP_IPV6 0x57
#define IP_FRAGMENT_BITS 0x3fff
#define IPPROTO_HIP 139
#define IPPROTO_SHIM6 140

// How far a packet was understood. Each level has the fields of those before it.
enum depth {
    OPAQUE,    // may be IP, under more tags than are read here
    NOT_IP,    // or too short to be
    ADDRESSES, // has an IPv6 extension header, or a damaged IPv4 header
    PROTOCOL,  // a fragment, or cut short
    PORTS      // for TCP and UDP; for other protocols, the first four bytes of their header
};

struct packet {
    enum depth depth;
    __u32 type; // of the Ethernet frame, under its tags
    __u32 is_ipv6;
    __u32 protocol;
    __u32 transport_offset;
    __be16 ports[2];
    __u64 addresses[2][2]; // source, then destination, in network order
};

static __always_inline bool has_ports(__u32 protocol) {
    return protocol == IPPROTO_TCP || protocol == IPPROTO_UDP;
}

static __always_inline bool is_tag(__be16 type) {
    return type == bpf_htons(ETH_P_8021Q) || type == bpf_htons(ETH_P_8021AD) || type == bpf_htons(ETH_P_QINQ1);
}

static __always_inline bool is_extension(__u8 header) {
    return header == IPPROTO_HOPOPTS || header == IPPROTO_ROUTING || header == IPPROTO_FRAGMENT ||
           header == IPPROTO_AH || header == IPPROTO_DSTOPTS || header == IPPROTO_MH || header == IPPROTO_HIP ||
           header == IPPROTO_SHIM6;
}

// Headers are nearly always in the first buffer, where they can be read without a call. Null if the packet is too
// short.
static __always_inline const void *header(struct __sk_buff *skb, __u32 offset, void *spare, __u32 bytes) {
    const void *start = (void *)(long)skb->data + offset;
    if (start + bytes <= (void *)(long)skb->data_end)
        return start;
    return bpf_skb_load_bytes(skb, offset, spare, bytes) ? NULL : spare;
}

static __always_inline __be16 load_type(struct __sk_buff *skb, __u32 offset) {
    __be16 spare;
    const __be16 *type = header(skb, offset, &spare, sizeof spare);
    return type ? *type : 0;
}

static __always_inline void parse_ports(struct __sk_buff *skb, __u32 offset, struct packet *packet) {
    __be16 spare[2];
    const __be16 *ports = header(skb, offset, spare, sizeof spare);
    packet->transport_offset = offset;
    packet->depth = ports ? PORTS : PROTOCOL;
    if (ports)
        __builtin_memcpy(packet->ports, ports, sizeof spare);
}

static __always_inline void parse_ipv4(struct __sk_buff *skb, __u32 offset, struct packet *packet) {
    struct iphdr spare;
    const struct iphdr *ip = header(skb, offset, &spare, sizeof spare);
    if (!ip)
        return;
    packet->addresses[0][0] = ip->saddr;
    packet->addresses[1][0] = ip->daddr;
    packet->protocol = ip->protocol;
    if (ip->ihl < 5)
        packet->depth = ADDRESSES;
    else if (ip->frag_off & bpf_htons(IP_FRAGMENT_BITS))
        packet->depth = PROTOCOL; // the first fragment too, so that all of a datagram goes one way
    else
        parse_ports(skb, offset + ip->ihl * 4, packet);
}

static __always_inline void parse_ipv6(struct __sk_buff *skb, __u32 offset, struct packet *packet) {
    struct ipv6hdr spare;
    const struct ipv6hdr *ip = header(skb, offset, &spare, sizeof spare);
    if (!ip)
        return;
    __builtin_memcpy(packet->addresses[0], &ip->saddr, 16);
    __builtin_memcpy(packet->addresses[1], &ip->daddr, 16);
    packet->is_ipv6 = 1;
    packet->protocol = ip->nexthdr;
    if (is_extension(ip->nexthdr))
        packet->depth = ADDRESSES;
    else
        parse_ports(skb, offset + sizeof spare, packet);
}

// `packet` must be zeroed.
static __always_inline void parse(struct __sk_buff *skb, bool has_ethernet, struct packet *packet) {
    __be16 type = skb->protocol;
    __u32 offset = 0;
    if (has_ethernet) {
        offset = ETH_HLEN;
        type = load_type(skb, offset - 2);
#pragma unroll
        for (int tags = 0; tags < MAX_TAGS && is_tag(type); tags++) {
            offset += TAG_BYTES;
            type = load_type(skb, offset - 2);
        }
        if (is_tag(type))
            return;
        if (type == bpf_htons(ETH_P_PPP_SES)) {
            offset += PPPOE_BYTES;
            __be16 ppp = load_type(skb, offset - 2);
            if (ppp == bpf_htons(PPP_IP))
                type = bpf_htons(ETH_P_IP);
            else if (ppp == bpf_htons(PPP_IPV6))
                type = bpf_htons(ETH_P_IPV6);
        }
    }
    packet->depth = NOT_IP;
    packet->type = bpf_ntohs(type);
    if (type == bpf_htons(ETH_P_IP))
        parse_ipv4(skb, offset, packet);
    else if (type == bpf_htons(ETH_P_IPV6))
        parse_ipv6(skb, offset, packet);
}

// Whether the link may need this packet to stay up: ARP, link protocols, neighbour discovery, DHCP.
static __always_inline bool may_be_control(const struct packet *packet) {
    __u32 type = packet->type;
    if (packet->depth == NOT_IP)
        return type == ETH_P_ARP || type < ETH_P_802_3_MIN || type == ETH_P_SLOW || type == ETH_P_LLDP ||
               type == ETH_P_PAE || type == ETH_P_PPP_DISC || type == ETH_P_PPP_SES;
    if (packet->depth != PORTS)
        return false;
    __u16 first = bpf_ntohs(packet->ports[0]), second = bpf_ntohs(packet->ports[1]);
    if (packet->protocol == IPPROTO_ICMPV6)
        return first >> 8 >= 133 && first >> 8 <= 137;
    __u16 server = packet->is_ipv6 ? 547 : 67, client = packet->is_ipv6 ? 546 : 68;
    return packet->protocol == IPPROTO_UDP && (first == server || first == client) &&
           (second == server || second == client);
}
