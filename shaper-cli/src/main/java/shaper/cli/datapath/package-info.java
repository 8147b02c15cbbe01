/** Puts engines in the path of real interfaces: the packet loops, and the life of each attachment. */
@NullMarked
package shaper.cli.datapath;

import org.jspecify.annotations.NullMarked;
