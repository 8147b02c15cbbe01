/** Off-heap records and the structures that link them. */
@NullMarked
package shaper.core.table;

import org.jspecify.annotations.NullMarked;
