/** What a rule says, as validated and immutable values. */
@NullMarked
package shaper.core.rule;

import org.jspecify.annotations.NullMarked;
