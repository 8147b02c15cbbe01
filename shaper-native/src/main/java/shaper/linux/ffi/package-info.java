/** The C library through the foreign function API, for 64-bit little-endian Linux (x86-64 and arm64). */
@NullMarked
package shaper.linux.ffi;

import org.jspecify.annotations.NullMarked;
