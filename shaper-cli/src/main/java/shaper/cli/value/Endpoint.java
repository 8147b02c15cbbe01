package shaper.cli.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import shaper.core.packet.FlowKey;
import shaper.core.rule.PortRange;
import shaper.core.rule.Prefix;

/** One address and perhaps a port: {@code 192.0.2.7:443}, {@code [fd00::7]:443} or {@code fd00::7}. */
public record Endpoint(Prefix address, int port) {
    private static final Pattern FORM = Pattern.compile("(?:\\[([^\\]]*)]|([^:]*))(?::([^:]*))?");

    public static Endpoint read(String typed) {
        Matcher form = FORM.matcher(typed);
        boolean bareIpv6 = !form.matches();
        Prefix address = AddressText.read(bareIpv6 ? typed : form.group(form.group(1) != null ? 1 : 2));
        PortRange ports = bareIpv6 || form.group(3) == null ? null : MatchText.readPorts(form.group(3));
        if (!AddressText.isOneAddress(address) || (ports != null && ports.width() > 1)) {
            throw Text.refuse(typed, "is not one address and port; write one like 192.0.2.7:443 or [fd00::7]:443");
        }
        return new Endpoint(address, ports == null ? FlowKey.NO_PORT : ports.first());
    }

    public String write() {
        String host = AddressText.write(address);
        if (port == FlowKey.NO_PORT) {
            return host;
        }
        return (address.ipv6() ? "[" + host + "]" : host) + ":" + port;
    }
}
