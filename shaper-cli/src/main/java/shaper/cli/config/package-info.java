/** A rule's options, defined once, and the forms that they take: an edit, a line and the rules file. */
@NullMarked
package shaper.cli.config;

import org.jspecify.annotations.NullMarked;
