/** The daemon's start and end, and its answer to each request. */
@NullMarked
package shaper.cli.daemon;

import org.jspecify.annotations.NullMarked;
