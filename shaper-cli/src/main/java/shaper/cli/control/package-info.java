/** The control socket: where it is, what crosses it, and who may use it. */
@NullMarked
package shaper.cli.control;

import org.jspecify.annotations.NullMarked;
