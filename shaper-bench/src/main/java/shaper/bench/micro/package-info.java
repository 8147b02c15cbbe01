/** JMH benchmarks of code that needs no network. */
@NullMarked
package shaper.bench.micro;

import org.jspecify.annotations.NullMarked;
