/** Rules as one engine runs them: their meters, totals and counters, and what flows with the same rules share. */
@NullMarked
package shaper.core.policy;

import org.jspecify.annotations.NullMarked;
