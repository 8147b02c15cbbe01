/** The long run of {@code scripts/soak}: traffic, rule changes, link flaps and kills. */
@NullMarked
package shaper.lab.soak;

import org.jspecify.annotations.NullMarked;
