/** Replaying files, here or into a service, and reporting on it. */
@NullMarked
package dev.regretless.cli.replay;

import org.jspecify.annotations.NullMarked;
