/** The TAP devices that carry packets to the daemon and back. */
@NullMarked
package shaper.linux.tap;

import org.jspecify.annotations.NullMarked;
