// SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only
//
// The memory that the BPF programs of one interface share with the daemon. shaper.linux.bpf.Layout mirrors it, and
// layout-probe.c lets a test hold the two together.
#pragma once

#include <linux/types.h>

// A TAP's ring. Any packet may take the first RING_SHARED places, and each reserve admits RING_RESERVE more.
#define RING_PACKETS 8192
#define RING_SHARED 4096
#define RING_RESERVE 1024

enum direction {
    IN,
    OUT,
    DIRECTIONS
};

enum filter_id {
    LIVE,    // what some rule may match
    LEAVING, // what only rules that were just removed may match
    EXEMPT,  // what an exempt rule may match
    FILTERS
};

enum gate {
    SHUT,
    OPEN,
    DRAINING // open until a packet finds the ring empty, so that it overtakes none
};

enum reserve {
    FOR_CONTROL,
    FOR_EXEMPT,
    RESERVES
};

// Ports and IP protocols share one bitmap.
#define FIRST_PROTOCOL_BIT 65536
#define SERVICE_BYTES ((FIRST_PROTOCOL_BIT + 256) / 8)

#define MISS_SLOTS 4096

// Some addresses and some services. The addresses themselves are in the trie.
struct table {
    __u64 prefix_seed; // 0 with no prefixes, else random and new after every change
    __u64 has_ports;
    __u64 has_protocols;
    __u8 services[SERVICE_BYTES];
};

struct filter {
    __u64 matches_all;
    struct table either; // from rules that name addresses or services: one hit is enough
    struct table both;   // from rules that name addresses and services: each must hit
};

#define LEASES 16

// Bytes that one flow may send without the daemon. The daemon raises the ceiling, and the program what is spent.
struct lease {
    __be16 ports[2] __attribute__((aligned(64)));
    __u8 protocol;
    __u8 is_ipv6;
    __u64 addresses[2][2];

    __u64 ceiling_bytes __attribute__((aligned(64)));
    __u64 spent_bytes;
    __u64 spent_packets;
    __u64 in_use; // whether the flow's last packet passed on it
};

// One direction. Each side writes a cache line of its own.
struct lane {
    __u64 entered __attribute__((aligned(64))); // packets sent to the TAP
    __u64 bypassed;
    __u64 overloaded;

    __u64 deadline_ns __attribute__((aligned(64))); // the heartbeat
    __u64 finished;                                 // how many of `entered` the daemon has dealt with
    __s64 reserves[RESERVES];

    __u64 tap_ifindex __attribute__((aligned(64)));
    __u64 gates[2];    // for LIVE and LEAVING
    __u64 open_leases; // a bit for each

    __u64 entered_ns[RING_PACKETS] __attribute__((aligned(64)));
    struct lease leases[LEASES];
};

struct shared {
    __u64 ifindex;
    __u64 has_ethernet;
    __u64 cookie; // the tc_index of a packet on its way back
    struct lane lanes[DIRECTIONS];
    struct filter filters[FILTERS];
    __u64 misses[MISS_SLOTS]; // hashes of addresses that the trie lacked; only the programs use it
};

// The trie holds the prefixes of all tables, each behind 32 bits that name its table and family.
struct prefix_key {
    __u32 bits;
    __u16 table; // 2 x filter_id, plus 1 for `both`
    __u16 is_ipv6;
    __u64 address[2];
};
