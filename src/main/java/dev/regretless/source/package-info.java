/**
 * How far a model has read each of its Kafka topics, by offset and in event time. It is state that the log drives. The
 * threads that read the topics are in {@code service.source}.
 */
@NullMarked
package dev.regretless.source;

import org.jspecify.annotations.NullMarked;
