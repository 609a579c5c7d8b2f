/** The JSON parser, and the reading of values with it. */
@NullMarked
package dev.regretless.format.json;

import org.jspecify.annotations.NullMarked;
