// SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only
//
// Prints what the headers say of the constants in the Java bindings, as "class field value", for LayoutTest.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <linux/bpf.h>
#include <linux/if_arp.h>
#include <linux/if_tun.h>
#include <linux/io_uring.h>
#include <linux/fs.h>
#include <linux/netfilter.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <linux/pkt_cls.h>
#include <linux/pkt_sched.h>
#include <linux/rtnetlink.h>
#include <linux/virtio_net.h>
#include "shared.h"

static const char *class;

#define IS(field, value) printf("shaper.linux.%s %s %lld\n", class, #field, (long long)(value))
#define SAME(name) printf("shaper.linux.%s %s %lld\n", class, #name, (long long)(name))
#define AT(field, type, member) IS(field, offsetof(struct type, member))
#define SIZE(field, type) IS(field, sizeof(struct type))

// clang-format off
static void bpf(void) {
    class = "bpf.Layout";
    SAME(RING_PACKETS); SAME(RING_SHARED); SAME(RING_RESERVE); SAME(RESERVES);
    SAME(LIVE); SAME(LEAVING); SAME(EXEMPT); SAME(SHUT); SAME(OPEN); SAME(DRAINING);
    SAME(FIRST_PROTOCOL_BIT); SAME(SERVICE_BYTES);
    AT(TABLE_PREFIX_SEED, table, prefix_seed); AT(TABLE_HAS_PORTS, table, has_ports);
    AT(TABLE_HAS_PROTOCOLS, table, has_protocols); AT(TABLE_SERVICES, table, services); SIZE(TABLE_BYTES, table);
    AT(FILTER_MATCHES_ALL, filter, matches_all); AT(FILTER_EITHER, filter, either); AT(FILTER_BOTH, filter, both);
    SIZE(FILTER_BYTES, filter);
    AT(LANE_ENTERED, lane, entered); AT(LANE_BYPASSED, lane, bypassed); AT(LANE_OVERLOADED, lane, overloaded);
    AT(LANE_DEADLINE_NS, lane, deadline_ns); AT(LANE_FINISHED, lane, finished); AT(LANE_RESERVES, lane, reserves);
    AT(LANE_TAP_IFINDEX, lane, tap_ifindex); AT(LANE_GATES, lane, gates); AT(LANE_ENTERED_NS, lane, entered_ns);
    AT(LANE_OPEN_LEASES, lane, open_leases); AT(LANE_LEASES, lane, leases); SIZE(LANE_BYTES, lane);
    AT(LEASE_PORTS, lease, ports); AT(LEASE_PROTOCOL, lease, protocol); AT(LEASE_IS_IPV6, lease, is_ipv6);
    AT(LEASE_ADDRESSES, lease, addresses); AT(LEASE_CEILING_BYTES, lease, ceiling_bytes);
    AT(LEASE_SPENT_BYTES, lease, spent_bytes); AT(LEASE_SPENT_PACKETS, lease, spent_packets);
    AT(LEASE_IN_USE, lease, in_use); SIZE(LEASE_BYTES, lease);
    AT(SHARED_IFINDEX, shared, ifindex); AT(SHARED_HAS_ETHERNET, shared, has_ethernet);
    AT(SHARED_COOKIE, shared, cookie); AT(SHARED_LANES, shared, lanes); AT(SHARED_FILTERS, shared, filters);
    AT(SHARED_MISSES, shared, misses);
    AT(KEY_BITS, prefix_key, bits); AT(KEY_TABLE, prefix_key, table); AT(KEY_IS_IPV6, prefix_key, is_ipv6);
    AT(KEY_ADDRESS, prefix_key, address); SIZE(KEY_BYTES, prefix_key);
    class = "bpf.Tcx"; // Headers before 6.6 lack tcx, whose ifindex is where XDP's is.
    AT(INFO_IFINDEX_OFFSET, bpf_link_info, xdp.ifindex);
}

static void ffi(void) {
    class = "ffi.Syscall";
    IS(READ, SYS_read); IS(WRITE, SYS_write); IS(CLOSE, SYS_close); IS(MMAP, SYS_mmap); IS(MUNMAP, SYS_munmap);
    IS(IOCTL, SYS_ioctl); IS(MADVISE, SYS_madvise); IS(SOCKET, SYS_socket); IS(SENDTO, SYS_sendto);
    IS(BIND, SYS_bind); IS(SOCKETPAIR, SYS_socketpair); IS(MPROTECT, SYS_mprotect);
    IS(GETEUID, SYS_geteuid); IS(SETPRIORITY, SYS_setpriority); IS(PRCTL, SYS_prctl);
    IS(OPENAT, SYS_openat); IS(PPOLL, SYS_ppoll); IS(EVENTFD2, SYS_eventfd2); IS(MEMFD_CREATE, SYS_memfd_create);
    IS(IO_URING_SETUP, SYS_io_uring_setup); IS(IO_URING_ENTER, SYS_io_uring_enter);
    class = "ffi.Errno";
    SAME(EPERM); SAME(EINTR); SAME(EAGAIN); SAME(EACCES); SAME(EBUSY); SAME(ENODEV); SAME(EINVAL); SAME(EBADFD);
    SAME(EAFNOSUPPORT); SAME(ENOBUFS);
    class = "ffi.Libc";
    SAME(O_RDWR); SAME(O_NONBLOCK); SAME(O_CLOEXEC);
    class = "ffi.SharedMemory";
    IS(PROT_READ_WRITE, PROT_READ | PROT_WRITE); SAME(MAP_SHARED);
    class = "ffi.SparseMemory";
    SAME(MAP_PRIVATE); SAME(MAP_FIXED); SAME(MAP_ANONYMOUS); SAME(MAP_NORESERVE); SAME(MFD_CLOEXEC);
    SAME(PROT_READ); SAME(MADV_HUGEPAGE); SAME(MADV_NOHUGEPAGE);
    class = "ffi.PollSet";
    SIZE(TIMESPEC_BYTES, timespec); SIZE(POLLFD_BYTES, pollfd); AT(EVENTS_OFFSET, pollfd, events);
    AT(REVENTS_OFFSET, pollfd, revents); SAME(POLLIN);
    class = "ffi.IoUring";
    SAME(IORING_OP_READ); SAME(IORING_OP_WRITE); SAME(RWF_NOWAIT); SAME(IORING_ENTER_GETEVENTS); SAME(IORING_OFF_SQES);
    SIZE(PARAMS_BYTES, io_uring_params); AT(PARAMS_SQ_TAIL, io_uring_params, sq_off.tail);
    AT(PARAMS_SQ_ARRAY, io_uring_params, sq_off.array); AT(PARAMS_CQ_HEAD, io_uring_params, cq_off.head);
    AT(PARAMS_CQ_CQES, io_uring_params, cq_off.cqes);
    SIZE(SQE_BYTES, io_uring_sqe); AT(SQE_FD, io_uring_sqe, fd); AT(SQE_ADDRESS, io_uring_sqe, addr);
    AT(SQE_LENGTH, io_uring_sqe, len); AT(SQE_RW_FLAGS, io_uring_sqe, rw_flags);
    SIZE(CQE_BYTES, io_uring_cqe); AT(CQE_RESULT, io_uring_cqe, res);
    class = "ffi.Scheduling";
    SAME(PR_SET_TIMERSLACK); SAME(PRIO_PROCESS);
    class = "ffi.UnixDatagram";
    SAME(AF_UNIX); SAME(SOCK_DGRAM);
    class = "ffi.Users";
    AT(GROUP_ID_OFFSET, group, gr_gid);
}

static void links(void) {
    class = "link.Netlink";
    SAME(AF_NETLINK); SAME(SOCK_RAW); SAME(NLMSG_ERROR); SAME(NLMSG_DONE);
    AT(TYPE_OFFSET, nlmsghdr, nlmsg_type); AT(SEQUENCE_OFFSET, nlmsghdr, nlmsg_seq);
    SAME(NETLINK_ROUTE);
    class = "link.Firewall";
    SAME(NETLINK_NETFILTER); IS(GET_CHAINS, NFNL_SUBSYS_NFTABLES << 8 | NFT_MSG_GETCHAIN); SIZE(NFGENMSG_BYTES, nfgenmsg);
    SAME(NFTA_CHAIN_HOOK); SAME(NFTA_CHAIN_TYPE); SAME(NFTA_HOOK_HOOKNUM); SAME(NF_INET_PRE_ROUTING);
    class = "link.Request";
    SIZE(HEADER_BYTES, nlmsghdr); SAME(NLM_F_DUMP); SAME(NLM_F_EXCL); SAME(NLM_F_CREATE); SAME(NLM_F_REQUEST);
    SAME(NLM_F_ACK);
    class = "link.LinkEvents";
    SAME(RTMGRP_LINK); SAME(RTMGRP_TC);
    class = "link.Links";
    SAME(IFNAMSIZ); SAME(RTM_GETLINK); SAME(RTM_SETLINK); SIZE(IFINFOMSG_BYTES, ifinfomsg);
    AT(TYPE_OFFSET, ifinfomsg, ifi_type); AT(INDEX_OFFSET, ifinfomsg, ifi_index);
    AT(FLAGS_OFFSET, ifinfomsg, ifi_flags); AT(TX_DROPPED_OFFSET, rtnl_link_stats64, tx_dropped);
    SAME(IFLA_IFNAME); SAME(IFLA_TXQLEN); SAME(IFLA_LINKINFO); SAME(IFLA_IFALIAS); SAME(IFLA_STATS64);
    SAME(IFLA_AF_SPEC); SAME(IFLA_INFO_KIND); SAME(IFLA_INFO_DATA); SAME(IFLA_VXLAN_COLLECT_METADATA);
    SAME(IFLA_GENEVE_COLLECT_METADATA); SAME(AF_INET6); SAME(IFLA_INET6_ADDR_GEN_MODE); SAME(IN6_ADDR_GEN_MODE_NONE);
    SAME(IFF_UP); SAME(IFF_NOARP); SAME(IFF_MULTICAST);
    SAME(ARPHRD_ETHER); SAME(ARPHRD_PPP); SAME(ARPHRD_RAWIP); SAME(ARPHRD_LOOPBACK); SAME(ARPHRD_NONE);
    class = "link.TrafficControl";
    SAME(RTM_NEWQDISC); SAME(RTM_DELQDISC); SAME(RTM_GETQDISC); SAME(RTM_NEWTFILTER); SAME(RTM_DELTFILTER);
    SAME(RTM_GETTFILTER); SIZE(TCMSG_BYTES, tcmsg); AT(INDEX_OFFSET, tcmsg, tcm_ifindex);
    AT(HANDLE_OFFSET, tcmsg, tcm_handle); AT(PARENT_OFFSET, tcmsg, tcm_parent); SAME(TC_H_ROOT); SAME(TC_H_CLSACT);
    IS(CLSACT_HANDLE, TC_H_MAJ(TC_H_CLSACT)); IS(INGRESS_PARENT, TC_H_MAKE(TC_H_CLSACT, TC_H_MIN_INGRESS));
    IS(EGRESS_PARENT, TC_H_MAKE(TC_H_CLSACT, TC_H_MIN_EGRESS)); SAME(TCA_KIND); SAME(TCA_OPTIONS); SAME(TCA_BPF_FD);
    SAME(TCA_BPF_NAME); SAME(TCA_BPF_FLAGS); SAME(TCA_BPF_FLAG_ACT_DIRECT);
}

static void tap(void) {
    class = "tap.Tap";
    SIZE(VIRTIO_HEADER_BYTES, virtio_net_hdr); SAME(AT_FDCWD); SIZE(IFREQ_BYTES, ifreq); SAME(TUNSETIFF);
    SAME(TUNSETOFFLOAD); SAME(IFF_TAP); SAME(IFF_NO_PI); SAME(IFF_VNET_HDR); SAME(IFF_TUN_EXCL);
    IS(TCP_OFFLOADS, TUN_F_CSUM | TUN_F_TSO4 | TUN_F_TSO6 | TUN_F_TSO_ECN);
}
// clang-format on

int main(void) {
    bpf();
    ffi();
    links();
    tap();
}
