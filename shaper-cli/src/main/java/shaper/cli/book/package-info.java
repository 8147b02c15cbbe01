/** The daemon's rules, and how a change to them is checked, stored and put in force. */
@NullMarked
package shaper.cli.book;

import org.jspecify.annotations.NullMarked;
