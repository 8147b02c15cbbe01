/** What the sections measure with: namespaces, peers, traffic and meters. */
@NullMarked
package shaper.bench.rig;

import org.jspecify.annotations.NullMarked;
