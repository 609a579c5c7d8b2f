/**
 * The readers that HTTP, Kafka sources and the command line share. Each gives hashed rows. {@link
 * dev.regretless.format.RowFiles} chooses the reader for a file.
 */
@NullMarked
package dev.regretless.format;

import org.jspecify.annotations.NullMarked;
