/**
 * Checks what callers send, and says why a request is refused. {@link dev.regretless.input.Reason} maps each refusal to
 * an HTTP status and a metric label.
 */
@NullMarked
package dev.regretless.input;

import org.jspecify.annotations.NullMarked;
