/** Rows in JSON: one decoder, for a document, a file and a topic's message. */
@NullMarked
package dev.regretless.format.jsonrows;

import org.jspecify.annotations.NullMarked;
