/**
 * Reads what earlier releases stored: a snapshot into today's state, and a record of a log into today's event. Today's
 * code then applies the log. No other package knows how an earlier release behaved, and only the loading of state uses
 * this one.
 */
@NullMarked
package dev.regretless.migrate;

import org.jspecify.annotations.NullMarked;
