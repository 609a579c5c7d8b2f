/** Bodies that are no file: auctions, tensors of the Open Inference Protocol, and Kafka messages. */
@NullMarked
package dev.regretless.format.request;

import org.jspecify.annotations.NullMarked;
