/** Examples, impressions and clicks as JSON events. */
@NullMarked
package dev.regretless.format.json;

import org.jspecify.annotations.NullMarked;
