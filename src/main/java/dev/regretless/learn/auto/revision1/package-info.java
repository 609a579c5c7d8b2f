/** The first revision of {@code auto}. It is kept unchanged, so that its models replay with the same checksums. */
@NullMarked
package dev.regretless.learn.auto.revision1;

import org.jspecify.annotations.NullMarked;
