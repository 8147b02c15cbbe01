/** The tour that {@code scripts/demo} gives. */
@NullMarked
package shaper.lab.demo;

import org.jspecify.annotations.NullMarked;
