package shaper.core.policy;

import org.jspecify.annotations.Nullable;
import shaper.core.match.Classifier;
import shaper.core.match.Hit;

/**
 * All that a policy follows from: the matching rules in order, and which end each of them matched. One instance is
 * refilled for look-ups, so finding a known policy allocates nothing.
 */
final class Signature {
    /** A rule and its account, for each hit. They are compared by identity, since an edit makes a new rule. */
    private @Nullable Object[] parts;

    private boolean[] hostIsSource;
    private int hits;
    private int hash;

    Signature() {
        parts = new Object[0];
        hostIsSource = new boolean[0];
    }

    void fill(Classifier<RuleAccount> matched) {
        hits = matched.count();
        if (hits > hostIsSource.length) {
            parts = new Object[2 * hits];
            hostIsSource = new boolean[hits];
        }
        hash = 0;
        for (int i = 0; i < hits; i++) {
            Hit<RuleAccount> hit = matched.hit(i);
            parts[2 * i] = hit.rule();
            parts[2 * i + 1] = hit.attachment();
            hostIsSource[i] = matched.hostIsSource(hit);
            hash = 31 * hash + System.identityHashCode(hit.rule()) + (hostIsSource[i] ? 1 : 0);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Signature that) || hits != that.hits) {
            return false;
        }
        for (int i = 0; i < 2 * hits; i++) {
            if (parts[i] != that.parts[i] || hostIsSource[i / 2] != that.hostIsSource[i / 2]) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
