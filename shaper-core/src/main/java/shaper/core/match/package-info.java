/** Which rules apply to a flow: the index of rules and the classifier that reads it. */
@NullMarked
package shaper.core.match;

import org.jspecify.annotations.NullMarked;
