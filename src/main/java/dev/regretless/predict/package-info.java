/** Turns a row into a probability with a learner that something else trains. It needs no log, meter or server. */
@NullMarked
package dev.regretless.predict;

import org.jspecify.annotations.NullMarked;
