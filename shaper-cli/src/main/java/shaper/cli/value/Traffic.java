package shaper.cli.value;

import java.util.List;
import shaper.core.packet.FlowKey;
import shaper.core.rule.InvalidRuleException;
import shaper.core.rule.Protocols;

/** A flow as a user describes it. */
public record Traffic(int protocol, Endpoint source, Endpoint destination) {
    /** From the protocol, the source and the destination. */
    public static Traffic read(List<String> words) {
        if (words.size() != 3) {
            throw new InvalidRuleException("give PROTO SRC[:PORT] DST[:PORT]");
        }
        List<Integer> numbers = MatchText.readProtocol(words.get(0));
        Endpoint from = Endpoint.read(words.get(1));
        Endpoint to = Endpoint.read(words.get(2));
        if (from.address().ipv6() != to.address().ipv6()) {
            throw new InvalidRuleException("one address is IPv4 and the other IPv6; give two of the same family");
        }
        int number = from.address().ipv6() ? numbers.getLast() : numbers.getFirst();
        if (!Protocols.hasPorts(number) && (from.port() != FlowKey.NO_PORT || to.port() != FlowKey.NO_PORT)) {
            throw new InvalidRuleException("only tcp and udp have ports; give the addresses alone");
        }
        return new Traffic(number, from, to);
    }

    public FlowKey key() {
        return new FlowKey().set(protocol, source.address(), source.port(), destination.address(), destination.port());
    }

    public String write() {
        return MatchText.protocolName(protocol) + " " + source.write() + " > " + destination.write();
    }
}
