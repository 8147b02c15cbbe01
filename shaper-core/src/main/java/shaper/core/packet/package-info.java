/** Reading, cutting and marking packets in place. */
@NullMarked
package shaper.core.packet;

import org.jspecify.annotations.NullMarked;
