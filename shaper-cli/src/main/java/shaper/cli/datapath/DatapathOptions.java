package shaper.cli.datapath;

/**
 * How every interface is served.
 *
 * @param maxFlows for each direction of each interface
 * @param offload whether busy flows that are under their limits may stay in the kernel, on a lease
 */
public record DatapathOptions(int maxFlows, boolean offload) {}
