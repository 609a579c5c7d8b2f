/** The click join: impressions wait out their window for a click, and then become examples. */
@NullMarked
package dev.regretless.join;

import org.jspecify.annotations.NullMarked;
