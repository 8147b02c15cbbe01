/** The measurements and their targets, one class for each section of the performance page. */
@NullMarked
package shaper.bench.section;

import org.jspecify.annotations.NullMarked;
