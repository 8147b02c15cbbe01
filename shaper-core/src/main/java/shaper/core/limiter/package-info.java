/**
 * The engine's token bucket for Java programs: {@link shaper.core.limiter.Limiter} for one bucket, and
 * {@link shaper.core.limiter.KeyedLimiter} for one for each key. Neither starts a thread or needs native access.
 */
@NullMarked
package shaper.core.limiter;

import org.jspecify.annotations.NullMarked;
