/** The live, full-screen view. */
@NullMarked
package shaper.cli.top;

import org.jspecify.annotations.NullMarked;
