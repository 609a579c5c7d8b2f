/**
 * Reads the models' sources. The offsets are in each model's state, so a reader keeps nothing that a crash could lose.
 */
@NullMarked
package dev.regretless.service.source;

import org.jspecify.annotations.NullMarked;
