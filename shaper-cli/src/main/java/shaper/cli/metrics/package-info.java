/** Prometheus metrics. */
@NullMarked
package shaper.cli.metrics;

import org.jspecify.annotations.NullMarked;
