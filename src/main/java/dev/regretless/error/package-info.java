/** The two ways in which a request fails: its input is invalid, or it cannot be carried out. */
@NullMarked
package dev.regretless.error;

import org.jspecify.annotations.NullMarked;
