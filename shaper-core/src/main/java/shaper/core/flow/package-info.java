/** The off-heap tables of flows and hosts, and how entries come and go. */
@NullMarked
package shaper.core.flow;

import org.jspecify.annotations.NullMarked;
