/** What the readers of all formats share: their options, labels, counts and lines. */
@NullMarked
package dev.regretless.format.row;

import org.jspecify.annotations.NullMarked;
