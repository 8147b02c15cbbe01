/** The limiter at both ends of an HTTP API. Start at {@link shaper.example.HttpExample}. */
@NullMarked
package shaper.example;

import org.jspecify.annotations.NullMarked;
