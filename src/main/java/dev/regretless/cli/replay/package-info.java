/** Replays click logs, in this process or into a running service, and reports the results. */
@NullMarked
package dev.regretless.cli.replay;

import org.jspecify.annotations.NullMarked;
