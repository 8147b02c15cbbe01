/** Throwaway networks made of namespaces, and the tools that send and measure traffic in them. Start at {@link Lab}. */
@NullMarked
package shaper.lab;

import org.jspecify.annotations.NullMarked;
