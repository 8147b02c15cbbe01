// SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only
//
// Reads just enough of a packet for the coarse filter. What it can't tell cheaply it calls unknown, and the daemon's
// parser decides.
#pragma once

#include <stdbool.h>
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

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
    NOT_IP,    //
    ADDRESSES, // has an IPv6 extension header, or a damaged IPv4 header
    PROTOCOL,  // a fragment, or cut short
    PORTS      // for TCP and UDP; for other protocols, the first four bytes of their header
};

struct packet {
    enum depth depth;
    __u32 is_ipv6;
    __u32 protocol;
    __be16 ports[2];
    __u8 addresses[2][16];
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

static __always_inline __be16 load_type(struct __sk_buff *skb, __u32 offset) {
    __be16 type = 0;
    bpf_skb_load_bytes(skb, offset, &type, sizeof type);
    return type;
}

static __always_inline void parse_ports(struct __sk_buff *skb, __u32 offset, struct packet *packet) {
    packet->depth = bpf_skb_load_bytes(skb, offset, packet->ports, sizeof packet->ports) ? PROTOCOL : PORTS;
}

static __always_inline void parse_ipv4(struct __sk_buff *skb, __u32 offset, struct packet *packet) {
    struct iphdr ip;
    if (bpf_skb_load_bytes(skb, offset, &ip, sizeof ip))
        return;
    __builtin_memcpy(packet->addresses[0], &ip.saddr, 4);
    __builtin_memcpy(packet->addresses[1], &ip.daddr, 4);
    packet->protocol = ip.protocol;
    if (ip.ihl < 5)
        packet->depth = ADDRESSES;
    else if (ip.frag_off & bpf_htons(IP_FRAGMENT_BITS))
        packet->depth = PROTOCOL; // the first fragment too, so that all of a datagram goes one way
    else
        parse_ports(skb, offset + ip.ihl * 4, packet);
}

static __always_inline void parse_ipv6(struct __sk_buff *skb, __u32 offset, struct packet *packet) {
    struct ipv6hdr ip;
    if (bpf_skb_load_bytes(skb, offset, &ip, sizeof ip))
        return;
    __builtin_memcpy(packet->addresses[0], &ip.saddr, 16);
    __builtin_memcpy(packet->addresses[1], &ip.daddr, 16);
    packet->is_ipv6 = 1;
    packet->protocol = ip.nexthdr;
    if (is_extension(ip.nexthdr))
        packet->depth = ADDRESSES;
    else
        parse_ports(skb, offset + sizeof ip, packet);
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
            type = ppp == bpf_htons(PPP_IP)     ? bpf_htons(ETH_P_IP)
                   : ppp == bpf_htons(PPP_IPV6) ? bpf_htons(ETH_P_IPV6)
                                                : 0;
        }
    }
    packet->depth = NOT_IP;
    if (type == bpf_htons(ETH_P_IP))
        parse_ipv4(skb, offset, packet);
    else if (type == bpf_htons(ETH_P_IPV6))
        parse_ipv6(skb, offset, packet);
}

// Whether the link may need this packet to stay up: ARP and other frames that aren't IP, neighbour discovery, DHCP.
static __always_inline bool may_be_control(const struct packet *packet) {
    if (packet->depth != PORTS)
        return packet->depth == NOT_IP;
    __u16 first = bpf_ntohs(packet->ports[0]), second = bpf_ntohs(packet->ports[1]);
    if (packet->protocol == IPPROTO_ICMPV6)
        return first >> 8 >= 133 && first >> 8 <= 137;
    __u16 server = packet->is_ipv6 ? 547 : 67, client = packet->is_ipv6 ? 546 : 68;
    return packet->protocol == IPPROTO_UDP && (first == server || first == client) &&
           (second == server || second == client);
}
