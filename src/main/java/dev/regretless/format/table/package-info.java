/** Tables as CSV or flat JSON. Every table, whatever its format, becomes cells of text. */
@NullMarked
package dev.regretless.format.table;

import org.jspecify.annotations.NullMarked;
