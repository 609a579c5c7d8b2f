/** Readers for every input format, shared by the HTTP routes and the command line. */
@NullMarked
package dev.regretless.format;

import org.jspecify.annotations.NullMarked;
