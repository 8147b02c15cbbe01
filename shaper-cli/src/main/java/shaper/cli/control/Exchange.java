package shaper.cli.control;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import shaper.cli.value.Text;
import shaper.core.rule.InvalidRuleException;

/** The daemon's side of one request and its reply, over any pair of streams. */
public final class Exchange {
    /** Answers a request that its peer is allowed to make. A thrown exception's message goes to the user. */
    public interface Handler {
        void handle(Request request, Peer peer, Reply reply) throws IOException;
    }

    private Exchange() {}

    /** Throws only if the reply can't be sent, or after telling the client of a fault in the daemon. */
    public static void serve(InputStream in, OutputStream out, Peer peer, Handler handler) throws IOException {
        Reply reply = new Reply(out);
        try {
            handler.handle(read(in, peer), peer, reply);
        } catch (InvalidRuleException e) {
            reply.end(Frame.INVALID, Text.message(e));
            return;
        } catch (IOException e) {
            reply.end(Frame.FAILED, Text.message(e));
            return;
        } catch (RuntimeException e) {
            reply.end(Frame.FAILED, "a fault in the daemon (" + e + "); its log has the details to report");
            throw e;
        }
        reply.end(Frame.DONE, "");
    }

    private static Request read(InputStream stream, Peer peer) throws IOException {
        if (peer.access() == Peer.Access.NONE) {
            throw new IOException("permission denied; use sudo, or to read only, join the group " + Peer.READERS_GROUP);
        }
        DataInputStream in = new DataInputStream(new BufferedInputStream(stream));
        try {
            Verb verb = Request.readVerb(in);
            if (verb.changesRules() && peer.access() != Peer.Access.CHANGE) {
                throw new IOException("permission denied: only root and the daemon's user may change rules; use sudo");
            }
            return Request.readFields(verb, in);
        } catch (EOFException e) {
            throw new IOException("the request was cut short or too slow, and nothing changed; send it again", e);
        }
    }
}
