/** Rates, addresses, ports, sizes and times, read as people type them and written so that they read back. */
@NullMarked
package shaper.cli.value;

import org.jspecify.annotations.NullMarked;
