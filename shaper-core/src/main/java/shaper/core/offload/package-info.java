/** Leases of bytes, with which busy flows that need no slowing stay in the kernel. */
@NullMarked
package shaper.core.offload;

import org.jspecify.annotations.NullMarked;
