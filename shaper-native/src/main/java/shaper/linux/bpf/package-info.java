/** Loads and attaches the programs of {@code native/divert.bpf.c}, and writes the maps that steer them. */
@NullMarked
package shaper.linux.bpf;

import org.jspecify.annotations.NullMarked;
