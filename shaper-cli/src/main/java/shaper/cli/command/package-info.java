/** The command line. Apart from {@code daemon}, each verb checks its input, asks the daemon and prints the reply. */
@NullMarked
package shaper.cli.command;

import org.jspecify.annotations.NullMarked;
