/** How state becomes bytes: one description of each structure serves its snapshot and its checksum. */
@NullMarked
package dev.regretless.state;

import org.jspecify.annotations.NullMarked;
