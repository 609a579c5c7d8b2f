/** From named values to hashed features, their crosses, and the table that holds each feature's state. */
@NullMarked
package dev.regretless.feature;

import org.jspecify.annotations.NullMarked;
