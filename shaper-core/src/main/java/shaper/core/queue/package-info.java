/** Orderings that know nothing of packets: fair queues, a timing wheel and a heap. */
@NullMarked
package shaper.core.queue;

import org.jspecify.annotations.NullMarked;
