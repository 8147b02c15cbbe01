package shaper.linux.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import shaper.linux.ffi.Errno;

/** What this network namespace's firewall may do to a packet before a bridge hands it up. */
public final class Firewall {
    private static final int NETLINK_NETFILTER = 12;
    private static final int GET_CHAINS = 0xa04;
    private static final int NFGENMSG_BYTES = 4;
    private static final int NFTA_CHAIN_HOOK = 4;
    private static final int NFTA_CHAIN_TYPE = 7;
    private static final int NFTA_HOOK_HOOKNUM = 1;
    private static final int NF_INET_PRE_ROUTING = 0;

    private Firewall() {}

    /** Whether bridges pass what they receive through the IP firewall. */
    public static boolean seesBridgedPackets() throws IOException {
        return hasLine("/proc/sys/net/bridge/bridge-nf-call-iptables", "1");
    }

    /** Whether it has a place for destination NAT, in nftables or in legacy iptables. */
    public static boolean canRedirect() throws IOException {
        if (hasLine("/proc/self/net/ip_tables_names", "nat") || hasLine("/proc/self/net/ip6_tables_names", "nat")) {
            return true;
        }
        try (Netlink netfilter = new Netlink(NETLINK_NETFILTER)) {
            // A kernel without nftables finds the request invalid.
            List<ByteBuffer> chains = netfilter.sendUnless(
                    Errno.EINVAL, new Request(GET_CHAINS, Request.NLM_F_DUMP), "list the firewall's chains");
            return chains.stream().anyMatch(chain -> redirects(new Attributes(chain, NFGENMSG_BYTES)));
        }
    }

    private static boolean redirects(Attributes chain) {
        return chain.string(NFTA_CHAIN_TYPE).equals("nat")
                && chain.nested(NFTA_CHAIN_HOOK)
                        .find(NFTA_HOOK_HOOKNUM)
                        .filter(hook -> hook.getInt(0) == NF_INET_PRE_ROUTING)
                        .isPresent();
    }

    private static boolean hasLine(String file, String line) throws IOException {
        Path path = Path.of(file);
        return Files.isReadable(path) && Files.readAllLines(path).contains(line);
    }
}
