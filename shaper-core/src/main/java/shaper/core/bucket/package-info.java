/** Token bucket arithmetic. */
@NullMarked
package shaper.core.bucket;

import org.jspecify.annotations.NullMarked;
