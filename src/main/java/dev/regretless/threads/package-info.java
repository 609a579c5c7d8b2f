/** How threads wait, back off, and offer their processor to predictions. */
@NullMarked
package dev.regretless.threads;

import org.jspecify.annotations.NullMarked;
