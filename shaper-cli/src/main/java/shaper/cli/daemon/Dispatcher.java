package shaper.cli.daemon;

import java.io.IOException;
import shaper.cli.control.Exchange;
import shaper.cli.control.Peer;
import shaper.cli.control.Reply;
import shaper.cli.control.Request;

/** Hands each request to the code for its verb. */
record Dispatcher(Changes changes, Queries queries) implements Exchange.Handler {
    @Override
    public void handle(Request request, Peer peer, Reply reply) throws IOException {
        switch (request.verb()) {
            case SET -> changes.set(request, peer, reply);
            case RM -> changes.remove(request, peer, reply);
            case APPLY -> changes.apply(request, peer, reply);
            case STATUS -> queries.status(request, reply);
            case FLOWS -> queries.flows(request, reply);
            case EXPLAIN -> queries.explain(request, reply);
            case EXPORT -> queries.export(reply);
        }
    }
}
