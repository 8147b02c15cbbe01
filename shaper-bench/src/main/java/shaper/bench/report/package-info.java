/** Measured figures, and the tables and plots that are made of them. */
@NullMarked
package shaper.bench.report;

import org.jspecify.annotations.NullMarked;
