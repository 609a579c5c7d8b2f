/** From named values to hashed features and their crosses. */
@NullMarked
package dev.regretless.feature;

import org.jspecify.annotations.NullMarked;
