/** Serialisation of state. Each structure has one write method, which produces both its snapshot and its checksum. */
@NullMarked
package dev.regretless.state;

import org.jspecify.annotations.NullMarked;
