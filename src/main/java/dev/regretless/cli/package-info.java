/** The command line. */
@NullMarked
package dev.regretless.cli;

import org.jspecify.annotations.NullMarked;
