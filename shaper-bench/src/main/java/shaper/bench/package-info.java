/** The benchmark's command line. */
@NullMarked
package shaper.bench;

import org.jspecify.annotations.NullMarked;
