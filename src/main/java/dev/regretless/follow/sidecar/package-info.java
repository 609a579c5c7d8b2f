/** A process that follows all of a service's models, and learns none: {@code serve --follow}. */
@NullMarked
package dev.regretless.follow.sidecar;

import org.jspecify.annotations.NullMarked;
