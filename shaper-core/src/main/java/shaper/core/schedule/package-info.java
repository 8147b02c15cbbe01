/** Which packet waits, which goes next and which is dropped. */
@NullMarked
package shaper.core.schedule;

import org.jspecify.annotations.NullMarked;
