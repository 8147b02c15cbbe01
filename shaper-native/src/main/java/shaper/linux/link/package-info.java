/** Network interfaces, their events, qdiscs and filters, through rtnetlink. */
@NullMarked
package shaper.linux.link;

import org.jspecify.annotations.NullMarked;
