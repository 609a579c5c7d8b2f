/** Logs as single-partition Kafka topics. A record's position is its offset. */
@NullMarked
package dev.regretless.log.kafka;

import org.jspecify.annotations.NullMarked;
