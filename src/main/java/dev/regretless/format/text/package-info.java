/** Turns the bytes of a file into UTF-8: it unpacks and decodes them, and refuses what is not text. */
@NullMarked
package dev.regretless.format.text;

import org.jspecify.annotations.NullMarked;
