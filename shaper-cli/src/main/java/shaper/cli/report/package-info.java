/** What the daemon answers, as text and as JSON. */
@NullMarked
package shaper.cli.report;

import org.jspecify.annotations.NullMarked;
