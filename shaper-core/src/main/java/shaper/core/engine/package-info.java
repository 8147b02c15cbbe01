/** The packet engine for one direction of one interface. It has no I/O, threads or clock. */
@NullMarked
package shaper.core.engine;

import org.jspecify.annotations.NullMarked;
