/** The rules on disk. */
@NullMarked
package shaper.cli.store;

import org.jspecify.annotations.NullMarked;
