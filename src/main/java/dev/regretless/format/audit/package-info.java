/** Checks each row that is read, and warns of columns and values that were probably meant otherwise. */
@NullMarked
package dev.regretless.format.audit;

import org.jspecify.annotations.NullMarked;
