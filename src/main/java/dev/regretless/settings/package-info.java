/** Reading JSON-shaped settings: defaults, ranges, and a suggestion for a misspelt key. */
@NullMarked
package dev.regretless.settings;

import org.jspecify.annotations.NullMarked;
