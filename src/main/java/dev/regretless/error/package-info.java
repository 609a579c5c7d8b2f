/** The two ways in which a request fails: its input is invalid, or it is refused. Each has a {@code Reason}. */
@NullMarked
package dev.regretless.error;

import org.jspecify.annotations.NullMarked;
