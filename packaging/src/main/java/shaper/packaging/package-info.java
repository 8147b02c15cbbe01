/** Build-time tools for the packages. None of this is installed. */
@NullMarked
package shaper.packaging;

import org.jspecify.annotations.NullMarked;
